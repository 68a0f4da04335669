/* Writes a table with a rare class as CSV. The seed picks the rows, and not the problem.
 *
 * Eight hidden factors make the problem: positives form three clusters in them. Each column mixes
 * two factors with noise, so that wide tables have correlated columns, as real ones do. The first
 * column has only four values. With a gap of 0, the label is independent of the columns. */
#include "base/rng.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { FACTORS = 8, CLUSTERS = 3 };

static void print_row(rng *stream, size_t columns, bool positive, double gap) {
    double factors[FACTORS];
    for (size_t i = 0; i < FACTORS; i++)
        factors[i] = rng_normal(stream);
    if (positive) {
        size_t cluster = rng_below(stream, CLUSTERS);
        factors[1 + 2 * cluster] += gap;
        factors[2 + 2 * cluster] -= gap;
    }
    printf("%d", (factors[0] > -0.7) + (factors[0] > 0) + (factors[0] > 0.7));
    for (size_t j = 1; j < columns; j++) {
        double mixed = factors[j % FACTORS] + 0.5 * factors[(j + 2 + j / FACTORS) % FACTORS];
        printf(",%.5f", mixed + 0.4 * rng_normal(stream));
    }
    printf(",%d\n", positive);
}

int main(int argc, char **argv) {
    if (argc != 6) {
        fputs("usage: generate ROWS COLUMNS POSITIVES GAP SEED\n", stderr);
        return 2;
    }
    size_t rows = strtoul(argv[1], NULL, 10), columns = strtoul(argv[2], NULL, 10);
    size_t positives = strtoul(argv[3], NULL, 10);
    double gap = strtod(argv[4], NULL);
    rng stream = {strtoull(argv[5], NULL, 10)};

    for (size_t j = 0; j < columns; j++)
        printf("x%zu,", j);
    puts("label");
    for (size_t left = rows; left > 0; left--) {
        bool positive = rng_below(&stream, left) < positives;
        positives -= positive;
        print_row(&stream, columns, positive, gap);
    }
    return fclose(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
