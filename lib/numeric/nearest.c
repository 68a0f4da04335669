#include "numeric/nearest.h"

ci_status nearest_rows(ci_call *call, const float *x, size_t columns, row_list queries,
                       row_list among, size_t k, uint32_t *index, float *distance) {
    for (size_t q = 0; q < queries.count && k > 0; q++, index += k, distance += k) {
        size_t query = queries.rows ? queries.rows[q] : q, found = 0;
        for (size_t i = 0; i < among.count; i++) {
            size_t row = among.rows ? among.rows[i] : i;
            float sum = 0;
            for (size_t j = 0; j < columns; j++) {
                float gap = x[query * columns + j] - x[row * columns + j];
                sum += gap * gap;
            }
            if (row == query || (found == k && sum >= distance[k - 1]))
                continue;
            size_t place = found < k ? found++ : k - 1;
            for (; place > 0 && distance[place - 1] > sum; place--) {
                distance[place] = distance[place - 1];
                index[place] = index[place - 1];
            }
            distance[place] = sum;
            index[place] = (uint32_t)row;
        }
        CI_TRY(ci_work(call, among.count * columns));
    }
    return CI_OK;
}
