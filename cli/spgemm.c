#include "cli/commands.h"
#include "cli/product.h"
#include "cli/require.h"

#include <getopt.h>
#include <stdio.h>

static const char usage[] =
    "Usage: outcrop spgemm A.mtx [B.mtx] [--add D.mtx] [--alpha X] [--beta X] [-o C.mtx]\n"
    "\n"
    "Computes C = alpha A B + beta D with hipsparseDcsrgemm2, or hipsparseZcsrgemm2 if anything is complex.\n"
    "Without B.mtx, B is A if A is square, and A's transpose if not.\n"
    "\n"
    "  --add D.mtx          the matrix to add\n"
    "  --alpha X, --beta X  a number, or RE,IM; both are 1 by default\n"
    "  -o, --output C.mtx   write C; a failed run leaves an existing file as it is\n";

static double complex parse_scalar(const char *option, const char *text)
{
    char *end = NULL;
    const char *part = text;
    double complex value = strtod(part, &end);
    if (end != part && *end == ',')
        __imag__ value = strtod(part = end + 1, &end);
    if (end == part || *end)
        errx(EXIT_USAGE, "--%s takes a number, or RE,IM, not \"%s\"", option, text);
    return value;
}

static void print_size(const char *name, int rows, int cols, int nnz)
{
    printf("%s: %d x %d, nnz %d\n", name, rows, cols, nnz);
}

struct request {
    const char *a, *b, *d, *output;
    double complex alpha, beta;
};

static void multiply(const struct request *r)
{
    struct matrix a = read_matrix_market(r->a), other = {0}, d = {0};
    const bool squares = !r->b && a.rows == a.cols;
    if (!r->b && a.cols > MOST_ROWS)
        errx(EXIT_FAILURE, "%s: its transpose would have more than %d rows", r->a, MOST_ROWS);
    if (!squares)
        other = r->b ? read_matrix_market(r->b) : transposed(&a);
    const struct matrix *b = squares ? &a : &other;
    if (a.cols != b->rows)
        errx(EXIT_FAILURE, "%s has %d columns, but %s has %d rows", r->a, a.cols, r->b, b->rows);
    if (r->d)
        d = read_matrix_market(r->d);
    if (r->d && (d.rows != a.rows || d.cols != b->cols))
        errx(EXIT_FAILURE, "%s is %d x %d, but the product is %d x %d", r->d, d.rows, d.cols, a.rows, b->cols);

    print_device();
    print_size("A", a.rows, a.cols, a.nnz);
    print_size(r->b ? "B" : squares ? "B = A" : "B = transpose of A", b->rows, b->cols, b->nnz);
    if (r->d)
        print_size("D", d.rows, d.cols, d.nnz);
    struct product p = prepare_product(&a, b, r->d ? &d : NULL, r->alpha, r->beta);
    free_matrix(&a);
    free_matrix(&other);
    free_matrix(&d);

    const double start = seconds_now();
    run_product(&p);
    require_hip(hipDeviceSynchronize());
    const double elapsed = seconds_now() - start;
    print_size("C", p.c.rows, p.c.cols, p.c.nnz);
    printf("Time: %.3f ms in hipsparse%ccsrgemm2's three steps, with allocation and first-call costs\n", elapsed * 1e3,
           p.is_complex ? 'Z' : 'D');
    if (r->output) {
        struct matrix c = fetch_result(&p);
        fflush(stdout);
        write_matrix_market(r->output, &c);
        free_matrix(&c);
    }
    free_product(&p);
}

int spgemm_command(int argc, char **argv)
{
    static const struct option options[] = {
        {"add", required_argument, NULL, 'd'},  {"alpha", required_argument, NULL, 'a'},
        {"beta", required_argument, NULL, 'b'}, {"output", required_argument, NULL, 'o'},
        {"help", no_argument, NULL, 'h'},       {0},
    };
    struct request r = {.alpha = 1, .beta = 1};
    const char *beta = NULL;
    for (int option = 0; (option = getopt_long(argc, argv, "o:h", options, NULL)) != -1;) {
        switch (option) {
        case 'd': r.d = optarg; break;
        case 'a': r.alpha = parse_scalar("alpha", optarg); break;
        case 'b': r.beta = parse_scalar("beta", beta = optarg); break;
        case 'o': r.output = optarg; break;
        case 'h': fputs(usage, stdout); return EXIT_SUCCESS;
        default: errx(EXIT_USAGE, "see `outcrop spgemm --help`");
        }
    }
    if (optind == argc || argc - optind > 2)
        errx(EXIT_USAGE, "spgemm takes one or two matrices; see `outcrop spgemm --help`");
    if (beta && !r.d)
        errx(EXIT_USAGE, "--beta scales the matrix of --add, which is missing");
    r.a = argv[optind];
    r.b = argv[optind + 1];
    multiply(&r);
    return EXIT_SUCCESS;
}
