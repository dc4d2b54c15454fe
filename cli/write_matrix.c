#include "cli/matrix.h"
#include "cli/require.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Closes the file, and says whether all went well. 17 digits read back as the same double. */
static bool print_matrix(FILE *file, const struct matrix *a)
{
    if (!file)
        return false;
    fprintf(file, "%%%%MatrixMarket matrix coordinate %s general\n%d %d %d\n", a->is_complex ? "complex" : "real",
            a->rows, a->cols, a->nnz);
    for (int row = 0; row < a->rows && !ferror(file); row++) {
        for (int i = a->row_ptr[row]; i < a->row_ptr[row + 1]; i++) {
            if (a->is_complex)
                fprintf(file, "%d %d %.17g %.17g\n", row + 1, a->col[i] + 1, creal(a->values[i]), cimag(a->values[i]));
            else
                fprintf(file, "%d %d %.17g\n", row + 1, a->col[i] + 1, creal(a->values[i]));
        }
    }
    const bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

void write_matrix_market(const char *path, const struct matrix *a)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) { /* a pipe or a device is not to be replaced */
        if (!print_matrix(fopen(path, "w"), a))
            err(EXIT_FAILURE, "%s", path);
        return;
    }
    if (exists && access(path, W_OK) != 0)
        err(EXIT_FAILURE, "%s", path);

    char *target = exists ? required(realpath(path, NULL)) : NULL, *draft = NULL; /* a link stays a link */
    if (asprintf(&draft, "%s.%d.part", exists ? target : path, getpid()) < 0)
        errx(EXIT_FAILURE, "out of memory");
    FILE *file = fopen(draft, "wx");
    if (file && exists)
        fchmod(fileno(file), old.st_mode);
    if (!print_matrix(file, a) || rename(draft, exists ? target : path) != 0) {
        const int cause = errno;
        if (file)
            unlink(draft);
        errno = cause;
        err(EXIT_FAILURE, "%s", path);
    }
    free(draft);
    free(target);
}
