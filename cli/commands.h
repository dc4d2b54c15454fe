/* The subcommands. Each gets the arguments from its own name on, and returns the exit status. */
#ifndef OUTCROP_CLI_COMMANDS_H
#define OUTCROP_CLI_COMMANDS_H

enum { EXIT_USAGE = 2 };

int info_command(int argc, char **argv);
int spgemm_command(int argc, char **argv);
int bench_command(int argc, char **argv);

/* One line that names the current device. */
void print_device(void);

#endif
