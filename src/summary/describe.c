#include "summary/describe.h"

#include "io/text.h"

#include <math.h>

enum { KINDS = CI_DATE + 1, CLASSES_SHOWN = 12 };

char *describe_columns(const ci_dataset *data) {
    static const char *const kind_names[KINDS] = {"numeric", "nominal", "date"};
    size_t rows = ci_dataset_rows(data), columns = ci_dataset_columns(data);
    size_t of_kind[KINDS] = {0}, missing = 0;
    for (size_t j = 0; j < columns; j++)
        of_kind[ci_dataset_column_kind(data, j)]++;
    const double *values = ci_dataset_values(data);
    for (size_t i = 0; i < rows * columns; i++)
        missing += isnan(values[i]) != 0;

    text_stream line;
    FILE *out = text_begin(&line);
    fprintf(out, "%s row%s, %s feature%s", count_text((double)rows).text, plural(rows),
            count_text((double)columns).text, plural(columns));
    for (size_t kind = 0, shown = 0; kind < KINDS; kind++)
        if (of_kind[kind])
            fprintf(out, "%s%s %s", shown++ ? ", " : " (", count_text((double)of_kind[kind]).text,
                    kind_names[kind]);
    fprintf(out, "%s, %s missing value%s", columns ? ")" : "",
            missing ? count_text((double)missing).text : "no", plural(missing));
    return text_end(&line);
}

char *describe_classes(const ci_dataset *data) {
    size_t classes = ci_dataset_classes(data), hidden = 0;
    text_stream line;
    FILE *out = text_begin(&line);
    fprintf(out, "Classes of \"%s\":", ci_dataset_target_name(data));
    for (size_t c = 0; c < classes; c++) {
        double rows = (double)ci_dataset_class_rows(data, c);
        double percent = 100 * rows / (double)ci_dataset_rows(data);
        if (c >= CLASSES_SHOWN && c != ci_dataset_positive(data)) {
            hidden++;
            continue;
        }
        fprintf(out, "%s %s \"%s\"", c ? "," : "", count_text(rows).text,
                ci_dataset_class_name(data, c));
        if (c == ci_dataset_positive(data))
            fprintf(out, " (the positive class, %.*f%%)", percent < 1 ? 3 : 1, percent);
    }
    if (hidden)
        fprintf(out, ", and %zu more", hidden);
    return text_end(&line);
}
