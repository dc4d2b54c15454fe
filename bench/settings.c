/* From the text of a case to its workload. */
#include "bench/replay.h"
#include "bench/sparse_case.h"
#include "cli/require.h"

#include <ctype.h>
#include <string.h>

const char *text_setting(struct settings *s, const char *key, const char *fallback)
{
    const size_t length = strlen(key);
    for (int i = 0; i < s->count; i++) {
        const char *word = s->words[i];
        if (strncmp(word, key, length) == 0 && word[length] == '=') {
            s->words[i] = s->words[--s->count];
            return word + length + 1;
        }
    }
    return fallback;
}

double real_setting(struct settings *s, const char *key, double fallback)
{
    const char *text = text_setting(s, key, NULL);
    char *end = NULL;
    const double value = text ? strtod(text, &end) : fallback;
    if (text && (end == text || *end))
        errx(EXIT_FAILURE, "%s: %s must be a number", s->text, key);
    return value;
}

int64_t whole_setting(struct settings *s, const char *key, int64_t fallback, int64_t least, int64_t most)
{
    const double value = real_setting(s, key, (double)fallback);
    if (!(value >= (double)least && value <= (double)most) || value != (double)(int64_t)value)
        errx(EXIT_FAILURE, "%s: %s must be a whole number from %ld to %ld", s->text, key, least, most);
    return (int64_t)value;
}

/* SplitMix64. */
uint64_t next_random(uint64_t *state)
{
    uint64_t x = *state += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

double random_real(uint64_t *state) { return ((double)(next_random(state) >> 12) + 0.5) * 0x1p-51 - 1; }

/* Turns "-m 5" and "--lda 5" into "m=5" and "lda=5". */
static void pair_flags(struct settings *s)
{
    int count = 0;
    for (int i = 0; i < s->count; i++) {
        char *word = s->words[i], *next = i + 1 < s->count ? s->words[i + 1] : NULL;
        if (word[0] == '-' && !strchr(word, '=') && next && !(next[0] == '-' && (next[1] == '-' || isalpha(next[1])))) {
            char *end = word + strlen(word);
            *end = '=';
            memmove(end + 1, next, strlen(next) + 1);
            i++;
        } else if (strncmp(word, "--atomics_", 10) == 0 ||
                   strstr(word, "rocblas-bench")) { /* results repeat either way */
            continue;
        }
        s->words[count++] = word + strspn(word, "-");
    }
    s->count = count;
}

struct workload *create_workload(const char *text)
{
    static const char *const families[] = {"gemm", "grouped", "ger", "dgmm", "spgemm", "sparse"};
    struct settings s = {.text = text};
    char *copy = required(strdup(text)), *rest = NULL;
    char *family = strtok_r(copy, " \t\r", &rest);
    const bool has_flags = family && (*family == '-' || strstr(family, "rocblas-bench"));
    if (has_flags)
        s.words[s.count++] = family;
    while (family && s.count < (int)COUNT(s.words) && (s.words[s.count] = strtok_r(NULL, " \t\r", &rest)))
        s.count++;

    struct workload *w = zeroed(1, sizeof *w);
    while (family && w->family < COUNT(families) && strcmp(family, families[w->family]) != 0)
        w->family++;
    if (has_flags)
        pair_flags(&s);
    else if (!family || w->family == COUNT(families))
        errx(EXIT_FAILURE, "%s: a case starts with gemm, grouped, ger, dgmm, spgemm, sparse or -f", text);
    require_hip(hipStreamCreate(&w->stream));
    w->lone = whole_setting(&s, "lone", 0, 0, 1);
    if (w->family == REPLAY)
        create_replay(w, &s);
    else if (w->family == SPGEMM)
        create_sparse(w, &s);
    else if (w->family == SPARSE)
        create_sparse_case(w, &s);
    else
        create_dense(w, &s);
    if (s.count)
        errx(EXIT_FAILURE, "%s: \"%s\" is not a setting of this case", text, s.words[0]);
    free(copy);
    return w;
}

void destroy_workload(struct workload *w)
{
    if (w->family == REPLAY)
        destroy_replay(w);
    else if (w->family == SPGEMM)
        destroy_sparse(w);
    else if (w->family == SPARSE)
        destroy_sparse_case(w);
    else
        destroy_dense(w);
    require_hip(hipStreamDestroy(w->stream));
    free(w);
}
