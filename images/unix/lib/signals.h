/* Signals by name. These neither exit nor keep memory. */
#ifndef SIGNALS_H
#define SIGNALS_H

const char *signal_name(int number); /* such as "HUP", or NULL */
int signal_number(const char *text); /* of "HUP", "sighup" or "1"; or -1 */

#endif
