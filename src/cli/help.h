/* The text of --help. */
#ifndef CIMBAL_CLI_HELP_H
#define CIMBAL_CLI_HELP_H

#include "cli/options.h"

#include <stdio.h>

enum { HELP_WIDTH = 80 };

/* What holds for all commands, a paragraph each, then NULL. */
extern const char *const general_rules[];

void write_overview(FILE *out, const char *program, unsigned offered);
void write_command_help(FILE *out, const char *program, const command *entry);

#endif
