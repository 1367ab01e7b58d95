/* Between the library and the NSH command. */
#ifndef FIRMPROF_OS_NUTTX_COMMAND_H
#define FIRMPROF_OS_NUTTX_COMMAND_H

/* Sets the device or file for the next run. Fails while the last run's is open. */
int firmprof_set_output(const char *path);

#endif
