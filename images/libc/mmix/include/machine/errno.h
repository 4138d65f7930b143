#ifndef _MACHINE_ERRNO_H
#define _MACHINE_ERRNO_H

#define ENAMETOOLONG 36
#define ENOSYS 38
#define ENOTEMPTY 39

#endif
