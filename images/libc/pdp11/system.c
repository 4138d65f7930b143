/* Facts about the system as a whole, most of them from 2.11BSD's sysctl. */
#include "era.h"
#include <stdio.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#include <ustat.h>

#define KERN 1
#define KERN_OSTYPE 1
#define KERN_OSRELEASE 2
#define KERN_HOSTNAME 10
#define KERN_BOOTTIME 21
#define VM 2
#define VM_LOADAVG 2
#define HW 6
#define HW_MACHINE 1
#define HW_PHYSMEM 5

/* apsim's own table. On a real kernel it would have to be dug out of its memory. */
#define PROCESSES 100

int __query(int table, int row, void *value, size_t size)
{
	int name[2];

	name[0] = table;
	name[1] = row;
	if (__era != BSD211)
		return __fail(ENOSYS);
	return _sysctl(name, 2, memset(value, 0, size), &size, NULL, 0) < 0 ? -1 : 0;
}

int uname(struct utsname *names)
{
	char host[65];

	memset(names, 0, sizeof *names);
	if (__query(KERN, KERN_HOSTNAME, host, sizeof host) < 0)
		return -1;
	strncpy(names->nodename, host, sizeof names->nodename - 1);
	strcpy(names->version, "UNIX");
	return __query(KERN, KERN_OSTYPE, names->sysname, sizeof names->sysname) |
	       __query(KERN, KERN_OSRELEASE, names->release, sizeof names->release) |
	       __query(HW, HW_MACHINE, names->machine, sizeof names->machine);
}

int pinfo(int slot, struct pinfo *process) { return __query(PROCESSES, slot, process, sizeof *process); }

const char *ttylabel(int line)
{
	static char name[16];

	sprintf(name, line == 0 ? "console" : major(line) == 0 ? "ttyS%d" : "ttyp%x", minor(line) - !major(line));
	return name;
}

/* The root is the only filesystem that is looked at. */
int ustat(int device, struct ustat *space)
{
	struct stat root;
	struct {
		int type, flags, block_size, transfer_size;
		long blocks, free_blocks, available;
		unsigned inodes, free_inodes;
		long spare[7];
		char names[2][90];
	} raw;

	if (stat("/", &root) < 0 || _statfs("/", &raw) < 0)
		return -1;
	if (root.st_dev != (unsigned)device)
		return __fail(EINVAL);
	space->f_blocks = raw.blocks;
	space->f_tfree = raw.free_blocks;
	space->f_inodes = raw.inodes;
	space->f_tinode = raw.free_inodes;
	space->f_clean = 1;
	return 0;
}

int sysinfo(struct sysinfo *figures)
{
	struct pinfo process;
	struct timeval boot;
	unsigned load[4]; /* and their scale */
	int i;

	memset(figures, 0, sizeof *figures);
	if (__query(KERN, KERN_BOOTTIME, &boot, sizeof boot) < 0 ||
	    __query(VM, VM_LOADAVG, load, sizeof load) < 0 ||
	    __query(HW, HW_PHYSMEM, &figures->si_ram, sizeof figures->si_ram) < 0)
		return -1;
	figures->si_uptime = time(NULL) - boot.tv_sec;
	for (i = 0; i < 3; i++) {
		unsigned long scaled = (unsigned long)load[i] * LOAD_SCALE / load[3];

		figures->si_load[i] = scaled > 65535U ? 65535U : (unsigned)scaled;
	}
	figures->si_free = figures->si_ram;
	for (i = 0; pinfo(i, &process) == 0 && process.pi_pid != 0; i++)
		figures->si_free -= process.pi_size < figures->si_free ? process.pi_size : figures->si_free;
	figures->si_processes = i;
	return 0;
}

/* Its place in /etc/ttys, from 1. Before 2.10BSD two flags come before each name. */
int ttyslot(void)
{
	const char *path = ttyname(STDIN_FILENO);
	FILE *table = path != NULL ? fopen("/etc/ttys", "r") : NULL;
	char line[128], *name = line + (__era > 7 ? 0 : 2);
	int slot = 0, is_found = 0;

	if (table == NULL)
		return -1;
	while (!is_found && fgets(line, sizeof line, table) != NULL)
		if (*line != '#' && strlen(line) > 2) {
			slot++;
			name[strcspn(name, " \t\r\n")] = '\0';
			is_found = strcmp(name, strrchr(path, '/') + 1) == 0;
		}
	fclose(table);
	return is_found ? slot : -1;
}
