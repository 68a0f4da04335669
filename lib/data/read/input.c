#include "data/read/input.h"

#include "base/sizes.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <zlib.h>

enum { FIRST_CAPACITY = 256 << 10, STAGE_BYTES = 64 << 10, LONGEST_CHARACTER = 16 };

/* Each of the three stages writes up to `room` bytes, and none only at the end. */

static ci_status read_stored(input *text, void *to, size_t room, size_t *got) {
    *got = fread(to, 1, room, text->file);
    return *got < room && ferror(text->file) ? fail_system("cannot read", "it") : CI_OK;
}

typedef struct unzipper {
    z_stream stream;
    bool in_member; /* a gzip file is a series of members */
    unsigned char bytes[STAGE_BYTES];
} unzipper;

static ci_status read_unzipped(input *text, char *to, size_t room, size_t *got) {
    unzipper *zip = text->unzipper;
    if (!zip)
        return read_stored(text, to, room, got);
    zip->stream.next_out = (unsigned char *)to;
    zip->stream.avail_out = (uInt)smaller(room, INT32_MAX);
    for (*got = 0; *got == 0; *got = (size_t)((char *)zip->stream.next_out - to)) {
        if (zip->stream.avail_in == 0) {
            size_t stored;
            CI_TRY(read_stored(text, zip->bytes, sizeof zip->bytes, &stored));
            if (stored == 0)
                return zip->in_member ? FAIL(CI_ERROR_DATA, "the gzip data is cut short") : CI_OK;
            zip->stream.next_in = zip->bytes;
            zip->stream.avail_in = (uInt)stored;
        }
        int outcome = inflate(&zip->stream, Z_NO_FLUSH);
        zip->in_member = outcome != Z_STREAM_END;
        if (!zip->in_member)
            outcome = inflateReset(&zip->stream);
        if (outcome == Z_MEM_ERROR)
            return OUT_OF_MEMORY();
        if (outcome != Z_OK)
            return FAIL(CI_ERROR_DATA, "the gzip data is damaged");
    }
    return CI_OK;
}

typedef struct recoder {
    iconv_t converter;
    const char *encoding;
    size_t count;
    char bytes[STAGE_BYTES];
} recoder;

static ci_status read_recoded(input *text, char *to, size_t room, size_t *got) {
    recoder *code = text->recoder;
    if (!code)
        return read_unzipped(text, to, room, got);
    char *out = to;
    for (*got = 0; *got == 0; *got = (size_t)(out - to)) {
        size_t fresh = 0;
        if (code->count < sizeof code->bytes)
            CI_TRY(read_unzipped(text, code->bytes + code->count, sizeof code->bytes - code->count,
                                 &fresh));
        code->count += fresh;
        if (code->count == 0)
            return CI_OK;
        char *in = code->bytes;
        bool stuck = iconv(code->converter, &in, &code->count, &out, &room) == (size_t)-1;
        if (stuck && out == to && (errno != EINVAL || fresh == 0))
            return FAIL(CI_ERROR_DATA,
                        "the text is not valid %s: name another with encoding=", code->encoding);
        memmove(code->bytes, in, code->count);
    }
    return CI_OK;
}

ci_status input_more(input *text) {
    window *unread = &text->unread;
    size_t length = text->buffer ? (size_t)(unread->end - unread->at) : 0;
    if (length)
        memmove(text->buffer, unread->at, length);
    CI_TRY(arena_reserve(text->memory, &text->buffer, &text->capacity,
                         larger(FIRST_CAPACITY, length + length / 2), 1));
    while (!unread->last && text->capacity - length > LONGEST_CHARACTER) {
        size_t got;
        CI_TRY(read_recoded(text, text->buffer + length, text->capacity - length - 2, &got));
        length += got;
        unread->last = got == 0;
    }
    length -= unread->last && length && text->buffer[length - 1] == 0x1a; /* DOS's end mark */
    unread->at = text->buffer;
    unread->end = text->buffer + length;
    *unread->end = '\n';
    return CI_OK;
}

ci_status check_line_length(size_t line, const char *start, const char *end) {
    if (end - start <= MAX_LINE_BYTES)
        return CI_OK;
    return FAIL(CI_ERROR_DATA,
                "line %zu is longer than the limit of %d MB, or opens a quote that never closes",
                line, MAX_LINE_BYTES >> 20);
}

ci_status input_more_of_line(input *text) {
    CI_TRY(check_line_length(text->unread.line, text->unread.at, text->unread.end));
    return input_more(text);
}

ci_status input_line(input *text, char **line) {
    for (window *unread = &text->unread;;) {
        *line = unread->at == unread->end && unread->last ? NULL : unread->at;
        if (!*line)
            return CI_OK;
        char *stop = find_line_end(*line);
        if (!window_pass(unread, stop)) {
            CI_TRY(input_more_of_line(text));
            continue;
        }
        CI_TRY(check_line_length(unread->line - 1, *line, stop));
        if (memchr(*line, 0, (size_t)(stop - *line)))
            return FAIL(CI_ERROR_DATA, "line %zu holds a zero byte", unread->line - 1);
        *stop = '\0';
        if (stop == unread->end) /* that was the guard, and the buffer has room for another */
            *(unread->at = ++unread->end) = '\n';
        return CI_OK;
    }
}

static ci_status start_unzipping(input *text) {
    int first = getc(text->file);
    if (first == EOF || ungetc(first, text->file) != 0x1f)
        return CI_OK;
    text->unzipper = arena_zeroed(text->memory, 1, sizeof(unzipper));
    enum { GZIP_WRAPPER = 16 };
    if (!text->unzipper || inflateInit2(&text->unzipper->stream, GZIP_WRAPPER + MAX_WBITS) != Z_OK)
        return OUT_OF_MEMORY();
    return CI_OK;
}

static ci_status start_recoding(input *text, const char *encoding) {
    recoder *code = arena_zeroed(text->memory, 1, sizeof *code);
    if (!code)
        return CI_ERROR_MEMORY;
    code->encoding = encoding;
    code->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)code->converter == -1)
        return errno == ENOMEM
                   ? OUT_OF_MEMORY()
                   : FAIL(CI_ERROR_ARGUMENT, "unknown encoding \"%s\": `iconv -l` lists the names",
                          encoding);
    text->recoder = code;
    return CI_OK;
}

static bool starts_with(const window *text, const char *mark) {
    return (size_t)(text->end - text->at) >= strlen(mark) &&
           memcmp(text->at, mark, strlen(mark)) == 0;
}

static ci_status refuse_other_content(const window *text) {
    static const struct {
        const char *mark, *advice;
    } kinds[] = {
        {"\xff\xfe", "UTF-16 text: set encoding=UTF-16"},
        {"\xfe\xff", "UTF-16 text: set encoding=UTF-16"},
        {"PK\3\4", "a zip archive or a workbook: unpack it, or save it as CSV"},
        {"\xd0\xcf\x11\xe0", "a workbook: save it as CSV"},
        {"PAR1\x15", "a Parquet file: save it as CSV"},
        {"BZh91AY", "packed with bzip2: unpack it, or use gzip"},
        {"\3757zXZ", "packed with xz: unpack it, or use gzip"},
        {"\x28\xb5\x2f\xfd", "packed with zstd: unpack it, or use gzip"},
        {"{\"", "JSON: save it as CSV"},
        {"[{", "JSON: save it as CSV"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (starts_with(text, kinds[i].mark))
            return FAIL(CI_ERROR_DATA, "the file is %s", kinds[i].advice);
    if (memchr(text->at, 0, (size_t)(find_line_end(text->at) - text->at)))
        return FAIL(CI_ERROR_DATA, "the file is not UTF-8 text: if it is text at all, name its "
                                   "encoding, as in encoding=UTF-16LE");
    return CI_OK;
}

ci_status input_open(input *text, arena *memory, const origin *from, const char *encoding) {
    text->memory = memory;
    text->unread.line = 1;
    if (encoding)
        CI_TRY(start_recoding(text, encoding));
    if (!from->path)
        text->file = fmemopen((void *)from->bytes, from->size, "r");
    else
        text->file = strcmp(from->path, "-") == 0 ? stdin : fopen(from->path, "re");
    if (!text->file)
        return fail_system("cannot open", "it");
    CI_TRY(start_unzipping(text));
    CI_TRY(input_more(text));
    if (starts_with(&text->unread, "\xef\xbb\xbf"))
        text->unread.at += 3;
    return refuse_other_content(&text->unread);
}

void input_close(input *text) {
    if (text->unzipper)
        inflateEnd(&text->unzipper->stream);
    if (text->recoder)
        iconv_close(text->recoder->converter);
    if (text->file && text->file != stdin)
        (void)fclose(text->file);
}
