#include "children.h"
#include <stddef.h>

/* No system that needs this lets a user have more. */
#define MOST_KEPT 64

int __nkept = 0;

pid_t __reap(pid_t wanted, int *status, int options, pid_t (*next)(int *, pid_t, int))
{
	static struct {
		pid_t pid;
		int status;
	} kept[MOST_KEPT + 1];
	int i;

	for (i = 0;; i += i < MOST_KEPT) {
		if (i >= __nkept) {
			if ((kept[i].pid = next(&kept[i].status, wanted, options)) <= 0)
				return kept[i].pid;
			__nkept += i < MOST_KEPT;
		}
		if (wanted == -1 || kept[i].pid == wanted)
			break;
	}
	wanted = kept[i].pid;
	if (status != NULL)
		*status = kept[i].status;
	if (i < __nkept)
		kept[i] = kept[--__nkept];
	return wanted;
}
