/* Writes each target's first inputs into FOLDER/table, FOLDER/pipeline and FOLDER/model. Those of
 * the last two come from the registry, so a new component is fuzzed with no change here. */
#include "fuzz.h"

#include "base/rng.h"
#include "base/sizes.h"
#include "base/text.h"

#include <zlib.h>

static const char *folder;
static arena memory;

static const char *next_path(const char *target) {
    static int count;
    return arena_format(&memory, "%s/%s/seed-%d", folder, target, count++);
}

static void write_seed(const char *target, const char *text) {
    FILE *file = fopen(next_path(target), "w");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static const char *const tables[] = {
    "\nid,size,hue,day,y\n1,1.5e3,red,2020-01-31 12:00:00Z,no\n2,NA,\"a \"\"b\"\"\n\",3 Feb "
    "2021,Yes\n"
    "\fhue,day,size\ngreen,01/02/2020,7\n",
    "target=1, missing=-9;x\nTitle\r\n\r\nno;1.234,5;12 kg;\r\nyes;(2,5);3,5 "
    "kg;\r\nno;-9;-;\r\n\f1,5;2\n",
    "weight=w, group=g, time=t, fold=f, positive=b\nw\tg\tt\tf\ta\ty\n1\tu\t31/01/20\t0\t$5\ta\n",
    "encoding=latin1, nominal=a, numeric=b, date=c, drop=last, "
    "header=true\nsep=|\na|b|c|y|z\n\xe9|1|20200131|p|q\n",
    "labels=false, skip=1, separator=space, decimal=point, date_order=mdy\n#\n 'a'  1,000 \"May 3, "
    "2020 1:05 PM\"\n",
    "format=arff\n% c\n@relation r\n@attribute 'a b' real\n@attribute s string\n@attribute d date "
    "\"yyyy-MM-dd'T'HH\"\n"
    "@attribute y {p,'q'}\n@data\n1,'x\\'',2020-01-01T05,q\n{0 2, 2 ?}\n",
    "\n@relation r\n@attribute a integer[0,1]\n@attribute y {p, q}\n@inputs a\n@outputs "
    "y\n@data\n<null>, p\n1, q\n",
    "\n+1 1:0.5 3:2 # c\n-1 qid:1 2:1\n\f0:1 9:2\n",
};

/* Rows of a number, a category, a date and a number that is at times missing. */
static const char *training_table(int classes) {
    builder text = {.memory = &memory};
    rng stream = {1};
    builder_add(&text, "a,hue,day,b,y\n");
    for (int i = 0; i < 48; i++) {
        int label = i % 4 < classes ? i % 4 : 0;
        builder_add(&text, arena_format(&memory, "%.2f,%c,2020-01-%02d,%s,%d\n",
                                        rng_normal(&stream) + label, "rgb"[i % 3], 1 + i % 28,
                                        i % 5 ? (i % 2 ? "1" : "4") : "", label));
    }
    return builder_text(&text);
}

static void write_tables(void) {
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        write_seed("table", tables[i]);
    write_seed("table", arena_format(&memory, "\n%s", training_table(2)));
    const char *path = next_path("table");
    FILE *file = fopen(path, "w");
    EXPECT(file && fputs("\n", file) >= 0 && fclose(file) == 0);
    gzFile packed = gzopen(path, "a");
    EXPECT(packed && gzputs(packed, "a,y\n1,p\n") > 0 && gzclose(packed) == Z_OK);
}

static void write_models(const char *pipeline) {
    for (int classes = 2; classes <= 3; classes++) {
        const char *table = training_table(classes);
        bool tuned = classes == 2 || strchr(pipeline, '+');
        const char *options =
            tuned ? "threads=1, folds=2, repeats=1" : "threads=1, calibrate=false";
        ci_dataset *data;
        ci_classifier *classifier;
        ci_model *model;
        EXPECT(ci_dataset_parse(table, strlen(table), NULL, &data) == CI_OK);
        EXPECT(ci_classifier_new(NULL, pipeline, options, &classifier) == CI_OK);
        EXPECT(ci_classifier_fit(classifier, data, &model) == CI_OK);
        EXPECT(ci_model_save(model, next_path("model")) == CI_OK);
        ci_model_free(model);
        ci_classifier_free(classifier);
        ci_dataset_free(data);
    }
    write_seed("pipeline", pipeline);
}

static void write_component(const ci_component *component) {
    builder text = {.memory = &memory}, small = {.memory = &memory};
    for (const ci_param *param = component->params; param && param->name; param++) {
        builder_add(&text, arena_format(&memory, "%s%s=%s", text.length ? ", " : "", param->name,
                                        param->fallback));
        if (strcmp(param->name, "n_estimators") == 0)
            builder_add(&small, small.length ? ", n_estimators=2" : "n_estimators=2");
        if (param->kind == CI_PARAM_CLASSIFIER)
            builder_add(&small, arena_format(&memory, "%s%s=logistic_regression",
                                             small.length ? ", " : "", param->name));
    }
    write_seed("pipeline", arena_format(&memory, "%s(%s)", component->name, builder_text(&text)));
    if (component->role == CI_CLASSIFIER)
        write_models(arena_format(&memory, "%s(%s)", component->name, builder_text(&small)));
    if (component->role == CI_TRANSFORM)
        write_models(arena_format(&memory, "%s | knn", component->name));
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    folder = arguments[1];
    write_tables();
    ci_registry *registry;
    EXPECT(ci_registry_new(&registry) == CI_OK);
    for (size_t i = 0; ci_registry_component(registry, i); i++)
        write_component(ci_registry_component(registry, i));
    ci_registry_free(registry);
    write_models("smote(k_neighbors=2) | svm(kernel=poly) + knn(p=3, weights=distance)");
    write_seed("pipeline", "metric=f2, trials=5, exclude=\"svm, knn\", optimizer=tpe");
    arena_free(&memory);
    return 0;
}
