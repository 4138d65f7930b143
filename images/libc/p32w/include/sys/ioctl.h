#ifndef _SYS_IOCTL_H
#define _SYS_IOCTL_H

#include <sgtty.h>

#endif
