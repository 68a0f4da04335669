/* Prints a made-up table of card payments, about 4% of them fraud: demo_data [ROWS [SEED]].
 *
 * It has what real tables have: an id, skewed amounts, categories, missing values, a column that
 * means nothing, and classes that overlap. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t state;

/* SplitMix64, so that a seed gives the same table on any system. */
static double uniform(void) {
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return ((double)((bits ^ (bits >> 31)) >> 12) + 0.5) / 4503599627370496.0;
}

static double normal(double mean, double deviation) {
    double radius = sqrt(-2 * log(uniform()));
    return mean + deviation * radius * cos(6.283185307179586 * uniform());
}

static const char *pick(const char *const *names, const double *shares, int count) {
    double left = uniform();
    int index = 0;
    for (; index + 1 < count && left > shares[index]; index++)
        left -= shares[index];
    return names[index];
}

enum { CHANNELS = 3, MERCHANTS = 5 };
static const char *const channels[CHANNELS] = {"shop", "online", "cash machine"};
static const char *const merchants[MERCHANTS] = {"groceries", "fuel", "restaurants", "electronics",
                                                 "travel"};

/* Amounts, distances, ages and rates are log-normal around these medians. */
typedef struct habit {
    double amount, hour, distance, account_age, payments_today;
    double channel[CHANNELS], merchant[MERCHANTS];
} habit;

static const habit honest = {32, 14, 8, 900, 1.6, {0.62, 0.28, 0.1}, {0.4, 0.18, 0.24, 0.1, 0.08}};
static const habit stolen_card = {
    150, 20, 45, 800, 2.6, {0.5, 0.2, 0.3}, {0.15, 0.15, 0.1, 0.35, 0.25}};
static const habit card_testing = {
    7, 6, 14, 260, 4.2, {0.1, 0.87, 0.03}, {0.25, 0.1, 0.2, 0.3, 0.15}};

static void print_payment(long id) {
    bool fraud = uniform() < 0.04;
    const habit *payer = !fraud ? &honest : uniform() < 0.6 ? &stolen_card : &card_testing;
    printf("P%06ld,", id);
    printf("%.2f,", payer->amount * exp(normal(0, 0.9)));
    printf("%d,", (int)normal(payer->hour + 48, 4) % 24);
    if (uniform() > 0.05) /* some payments have no known place */
        printf("%.1f", payer->distance * exp(normal(0, 1.1)));
    printf(",%.0f,", ceil(payer->account_age * exp(normal(0, 0.8))));
    printf("%.0f,", ceil(payer->payments_today * exp(normal(0, 0.55))));
    printf("%.0f,", 18 + 62 * uniform());
    printf("%s,", pick(channels, payer->channel, CHANNELS));
    printf("%s,%s\n", pick(merchants, payer->merchant, MERCHANTS), fraud ? "yes" : "no");
}

int main(int argc, char **argv) {
    long rows = argc > 1 ? strtol(argv[1], NULL, 10) : 1500;
    state = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    if (rows < 1 || argc > 3) {
        fputs("usage: demo_data [ROWS [SEED]]\n", stderr);
        return 2;
    }
    puts(
        "id,amount,hour,distance_km,account_days,payments_today,holder_age,channel,merchant,fraud");
    for (long id = 1; id <= rows && !ferror(stdout); id++)
        print_payment(id);
    return fflush(stdout) == 0 && !ferror(stdout) ? 0 : 1;
}
