/* From the text of a case to its workload. */
#include "bench/harness.h"
#include "cli/require.h"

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

struct workload *create_workload(const char *text)
{
    static const char *const families[] = {"gemm", "grouped", "ger", "dgmm", "spgemm"};
    struct settings s = {.text = text};
    char *copy = required(strdup(text)), *rest = NULL;
    const char *family = strtok_r(copy, " \t", &rest);
    while (family && s.count < (int)COUNT(s.words) && (s.words[s.count] = strtok_r(NULL, " \t", &rest)))
        s.count++;

    struct workload *w = zeroed(1, sizeof *w);
    while (family && w->family < COUNT(families) && strcmp(family, families[w->family]) != 0)
        w->family++;
    if (!family || w->family == COUNT(families))
        errx(EXIT_FAILURE, "%s: a case starts with gemm, grouped, ger, dgmm or spgemm", text);
    require_hip(hipStreamCreate(&w->stream));
    w->lone = whole_setting(&s, "lone", 0, 0, 1);
    if (w->family == SPGEMM)
        create_sparse(w, &s);
    else
        create_dense(w, &s);
    if (s.count)
        errx(EXIT_FAILURE, "%s: \"%s\" is not a setting of this case", text, s.words[0]);
    free(copy);
    return w;
}

void destroy_workload(struct workload *w)
{
    if (w->family == SPGEMM)
        destroy_sparse(w);
    else
        destroy_dense(w);
    require_hip(hipStreamDestroy(w->stream));
    free(w);
}
