#ifndef CIMBAL_NUMERIC_TREES_SLACK_H
#define CIMBAL_NUMERIC_TREES_SLACK_H

/* Kernels read and write whole vectors, so every array that they see has this many elements to
 * spare. It is a multiple of every vector width. */
enum { SLACK = 64 };

#endif
