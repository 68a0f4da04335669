/* What belongs to the whole process: signals, threads and the clock. */
#ifndef CIMBAL_IO_PROCESS_H
#define CIMBAL_IO_PROCESS_H

#include <cimbal/cimbal.h>

/* Call first. From then on no signal or exit leaves a draft file behind. */
void process_begin(void);

/* Each trial frees about what the next needs. This spares it the page faults, for tens of MB. */
void keep_freed_memory(void);

/* Makes Ctrl-C and SIGUSR1 cancel the search of `cash`. After NULL they end the program again. */
void cancel_on_signal(ci_cash *cash);

double seconds_now(void);
size_t cpus_available(void);

/* Runs body(context, index) for each index below `count`, each on its own thread, and waits. */
void run_on_threads(size_t count, void (*body)(void *context, size_t index), void *context);

#endif
