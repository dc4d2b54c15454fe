/* Reads Matrix Market files: coordinate and array, in every field and symmetry. Memory follows what the file holds,
 * not what its header claims. */
#include "cli/matrix.h"
#include "cli/require.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_LINE = 65536 };
enum format { COORDINATE, ARRAY };
enum field { REAL, INTEGER, COMPLEX, PATTERN };
enum symmetry { GENERAL, SYMMETRIC, SKEW_SYMMETRIC, HERMITIAN };

static const char spaces[] = " \t\r\n\f\v";

struct reader {
    const char *path;
    FILE *file;
    long number; /* of the line */
    char line[LONGEST_LINE + 2], *rest;
    enum format format;
    enum field field;
    enum symmetry symmetry;
};

__attribute__((noreturn, format(printf, 2, 3))) static void refuse(const struct reader *r, const char *format, ...)
{
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    errx(EXIT_FAILURE, "%s:%ld: %s", r->path, r->number ? r->number : 1, cause);
}

static bool read_line(struct reader *r)
{
    if (!fgets(r->line, sizeof r->line, r->file)) {
        if (ferror(r->file))
            err(EXIT_FAILURE, "%s", r->path);
        return false;
    }
    r->number++;
    r->rest = r->line;
    const char *carriage_return = strchr(r->line, '\r');
    if (carriage_return && carriage_return[strspn(carriage_return, spaces)])
        refuse(r, "lines end in a bare carriage return; save the file with LF or CRLF line ends");
    if (!strchr(r->line, '\n') && !feof(r->file))
        refuse(r, "not plain text (compressed, or UTF-16?), or a line of over %d bytes", LONGEST_LINE);
    if (strncmp(r->line, "\xef\xbb\xbf", 3) == 0) /* a byte order mark */
        r->rest += 3;
    r->rest += strspn(r->rest, spaces);
    return true;
}

/* Skips blank lines and comments. */
static bool read_content(struct reader *r)
{
    while (read_line(r))
        if (*r->rest && *r->rest != '%')
            return true;
    return false;
}

static char *next_word(struct reader *r, const char *what)
{
    char *word = strtok_r(r->rest, spaces, &r->rest);
    if (!word)
        refuse(r, "the %s is missing", what);
    return word;
}

static void end_line(struct reader *r)
{
    const char *word = strtok_r(r->rest, spaces, &r->rest);
    if (word && *word != '%')
        refuse(r, "unexpected \"%.40s\" at the end of the line", word);
}

/* The index of the word among the choices, which end with NULL. */
static int next_choice(struct reader *r, const char *what, const char *const *choices)
{
    const char *word = next_word(r, what);
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(word, choices[i]) == 0)
            return i;
    refuse(r, "unknown %s \"%.40s\"", what, word);
}

static int next_integer(struct reader *r, const char *what, int least, int most)
{
    char *word = next_word(r, what), *end = NULL;
    const long long value = strtoll(word, &end, 10);
    if (*end)
        refuse(r, "the %s \"%.40s\" is not a whole number", what, word);
    if (value < least || value > most)
        refuse(r, "the %s %.40s is outside %d to %d", what, word, least, most);
    return (int)value;
}

static double next_real(struct reader *r, const char *what)
{
    char *word = next_word(r, what), *end = NULL;
    errno = 0;
    const double value = strtod(word, &end);
    if (*end)
        refuse(r, "the %s \"%.40s\" is not a number such as -1.5e3", what, word);
    if (errno == ERANGE && isinf(value))
        refuse(r, "the %s %.40s is too large for double precision", what, word);
    return value;
}

static void read_banner(struct reader *r)
{
    while (read_line(r) && !*r->rest)
        continue;
    if (!r->rest || !*r->rest || strcasecmp(next_word(r, "banner"), "%%MatrixMarket") != 0)
        refuse(r, "not a Matrix Market file: it must start with %%%%MatrixMarket");
    next_choice(r, "object", (const char *[]){"matrix", NULL});
    r->format = next_choice(r, "format", (const char *[]){"coordinate", "array", NULL});
    r->field = next_choice(r, "field", (const char *[]){"real", "integer", "complex", "pattern", NULL});
    r->symmetry =
        next_choice(r, "symmetry", (const char *[]){"general", "symmetric", "skew-symmetric", "hermitian", NULL});
    end_line(r);
    if (r->format == ARRAY && r->field == PATTERN)
        refuse(r, "an array cannot be a pattern");
}

/* Reads the rest of an entry's line, and adds the entry and its mirror image. */
static void read_value(struct reader *r, struct triplets *list, int row, int col)
{
    double complex value = r->field == PATTERN ? 1 : next_real(r, "value");
    if (r->field == COMPLEX)
        __imag__ value = next_real(r, "imaginary part");
    end_line(r);
    if (r->symmetry == SKEW_SYMMETRIC && row == col && value != 0)
        refuse(r, "a skew-symmetric matrix has a nonzero on its diagonal");
    add_triplet(list, row, col, value);
    if (r->symmetry != GENERAL && row != col)
        add_triplet(list, col, row,
                    r->symmetry == SKEW_SYMMETRIC ? -value
                    : r->symmetry == HERMITIAN    ? conj(value)
                                                  : value);
}

/* An array is stored by columns; with a symmetry, only its lower triangle. */
static int first_stored_row(const struct reader *r, int col)
{
    return r->symmetry == GENERAL ? 0 : col + (r->symmetry == SKEW_SYMMETRIC);
}

static int read_entry_count(struct reader *r, int64_t rows, int64_t cols)
{
    if (r->format == COORDINATE)
        return next_integer(r, "number of entries", 0, INT_MAX);
    if (rows * cols > INT_MAX)
        refuse(r, "the array has more than %d entries", INT_MAX);
    return (int)(r->symmetry == GENERAL ? rows * cols : rows * (rows + (r->symmetry == SKEW_SYMMETRIC ? -1 : 1)) / 2);
}

struct matrix read_matrix_market(const char *path)
{
    struct reader reader = {.path = path, .file = fopen(path, "r")}, *r = &reader;
    if (!r->file)
        err(EXIT_FAILURE, "%s", path);
    read_banner(r);
    if (!read_content(r))
        refuse(r, "the file ends before its sizes");
    const int rows = next_integer(r, "number of rows", 0, MOST_ROWS),
              cols = next_integer(r, "number of columns", 0, INT_MAX);
    const int count = read_entry_count(r, rows, cols);
    end_line(r);
    if (r->symmetry != GENERAL && rows != cols)
        refuse(r, "a %d by %d matrix cannot have a symmetry", rows, cols);

    struct triplets list = {0};
    for (int i = 0, row = first_stored_row(r, 0), col = 0; i < count; i++) {
        if (!read_content(r))
            refuse(r, "the file ends after %d of its %d entries", i, count);
        if (r->format == COORDINATE) {
            row = next_integer(r, "row", 1, rows) - 1;
            col = next_integer(r, "column", 1, cols) - 1;
        }
        read_value(r, &list, row, col);
        if (++row == rows)
            row = first_stored_row(r, ++col);
    }
    if (read_content(r))
        refuse(r, "more entries than the %d that the file declares", count);
    fclose(r->file);
    return matrix_of(&list, rows, cols, r->field == COMPLEX);
}
