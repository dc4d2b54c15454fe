/* The outcrop command, which lies beside this program. OUTCROP_TEST_MATRICES names a folder of Matrix Market files. */
#include "sparse_support.h"

#include <cs.h>
#include <glob.h>
#include <libgen.h>
#include <sys/wait.h>
#include <unistd.h>

#define BANNER "%%MatrixMarket matrix coordinate real general\n"

static char folder[32], output[8192];

static int enter_folder(void **state)
{
    snprintf(folder, sizeof folder, "/tmp/outcrop-test-XXXXXX");
    return !mkdtemp(folder) || set_up(state);
}

/* Unlike an assertion of cmocka's, this is seen by the analyzer not to return. */
static FILE *opened(FILE *file)
{
    if (!file) {
        perror("cannot open a file or a pipe");
        abort();
    }
    return file;
}

/* Runs a shell command in the folder, and keeps what it prints. */
static int shell(const char *command)
{
    char line[8192], self[2048] = {0};
    assert_true(readlink("/proc/self/exe", self, sizeof self - 1) > 0);
    snprintf(line, sizeof line, "cd %s && PATH='%s':$PATH && (%s) 2>&1", folder, dirname(self), command);
    FILE *pipe = opened(popen(line, "r")); // NOLINT(bugprone-command-processor)
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    const int status = pclose(pipe);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static int leave_folder(void **state) { return shell("rm -r \"$PWD\"") || tear_down(state); }

static void expect(const char *command, int status, const char *text)
{
    if (shell(command) != status || !strstr(output, text))
        fail_msg("`%s` should exit with %d and say \"%s\", but says:\n%s", command, status, text, output);
}

static const char *in_folder(const char *name)
{
    char *path = host_memory(64);
    snprintf(path, 64, "%s/%s", folder, name);
    return path;
}

static void save(const char *name, const char *text)
{
    FILE *file = opened(fopen(in_folder(name), "w"));
    fputs(text, file);
    assert_ok(fclose(file));
}

/* Reads up to four numbers from the next line that has any. */
static int read_numbers(FILE *file, double *x)
{
    char line[1024];
    int count = 0;
    x[0] = x[1] = x[2] = x[3] = 0;
    while (count < 1 && fgets(line, sizeof line, file))
        for (char *at = line, *end = NULL; count < 4; at = end, count++) {
            x[count] = strtod(at, &end);
            if (end == at)
                break;
        }
    return count;
}

/* A reader of its own, for well-formed files, so that the command's does not judge itself. */
static struct csr read_well_formed(const char *path, bool transposed)
{
    char banner[256];
    double x[4];
    FILE *file = opened(fopen(path, "r"));
    assert_non_null(fgets(banner, sizeof banner, file));
    read_numbers(file, x);
    const int rows = (int)x[0], cols = (int)x[1], skew = !!strcasestr(banner, "skew"),
              general = !!strcasestr(banner, "general");
    const bool is_array = strcasestr(banner, "array");

    cs_ci *list = cs_ci_spalloc(transposed ? rows : cols, transposed ? cols : rows, 1, 1, 1);
    for (int row = skew, col = 0; read_numbers(file, x) > 0;) {
        const int i = is_array ? row : (int)x[0] - 1, j = is_array ? col : (int)x[1] - 1;
        const double complex value = strcasestr(banner, "pattern") ? 1 : is_array ? x[0] + I * x[1] : x[2] + I * x[3];
        cs_ci_entry(list, transposed ? i : j, transposed ? j : i, value);
        if (!general && i != j)
            cs_ci_entry(list, i, j, skew ? -value : strcasestr(banner, "hermitian") ? conj(value) : value);
        if (++row == rows)
            row = general ? (++col, 0) : ++col + skew;
    }
    fclose(file);
    cs_ci *packed = cs_ci_compress(list);
    const struct csr a = empty_csr(packed->n, packed->m, list->nz);
    memcpy(a.row_ptr, packed->p, (a.rows + 1) * sizeof(int));
    memcpy(a.col, packed->i, list->nz * sizeof(int));
    memcpy(a.values, packed->x, list->nz * sizeof(double complex));
    cs_ci_spfree(list);
    cs_ci_spfree(packed);
    return a;
}

/* Entries range over many magnitudes, so each error is measured against the same entry of |A| |B|. */
static void check_square(const char *path)
{
    char command[4096];
    snprintf(command, sizeof command, "outcrop spgemm '%s' -o c.mtx", path);
    expect(command, 0, "C: ");
    struct csr a = read_well_formed(path, false), b = read_well_formed(path, a.rows != a.cols);
    struct csr got = read_well_formed(in_folder("c.mtx"), false), want = reference_product(1, &a, &b, 0, NULL);
    for (int i = 0; i < a.row_ptr[a.rows]; i++) {
        a.values[i] = cabs(a.values[i]);
        b.values[i] = cabs(b.values[i]);
    }
    const struct csr scale = reference_product(1, &a, &b, 0, NULL);
    assert_int_equal(got.row_ptr[got.rows], want.row_ptr[want.rows]);
    for (int i = 0; i < want.row_ptr[want.rows]; i++) {
        got.values[i] /= creal(scale.values[i]) + 1e-290;
        want.values[i] /= creal(scale.values[i]) + 1e-290;
    }
    assert_same_csr(&got, &want, 1e-13);
    forget_memory();
}

static void spgemm_agrees_with_cxsparse_on_public_matrices(void **)
{
    char pattern[2048];
    glob_t files;
    const char *matrices = getenv("OUTCROP_TEST_MATRICES");
    snprintf(pattern, sizeof pattern, "%s/*.mtx", matrices ? matrices : "");
    if (!matrices || glob(pattern, 0, NULL, &files) != 0) {
        print_message("OUTCROP_TEST_MATRICES names no folder of .mtx files\n");
        skip();
        return;
    }
    for (size_t i = 0; i < files.gl_pathc; i++)
        check_square(files.gl_pathv[i]);
    print_message("%zu matrices\n", files.gl_pathc);
    globfree(&files);
}

static void spgemm_scales_and_adds(void **)
{
    save("a.mtx", "\xef\xbb\xbf%%matrixmarket MATRIX Coordinate Integer General\r\n% note\r\n\r\n 1\t2  3 \r\n1 2 "
                  "3\r\n1 1 1\r\n1 1 +1");
    save("b.mtx", "%%MatrixMarket matrix array real general\n2 2\n1\n10\n100\n1000\n");
    save("d.mtx", "%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n");
    expect("outcrop spgemm a.mtx b.mtx --add d.mtx --alpha 2 --beta 0.5,-1 -o c.mtx && cat c.mtx", 0,
           "complex general\n1 2 2\n1 1 64 0\n1 2 6400.5 -1\n");
    expect("ln -s c.mtx link.mtx && outcrop spgemm a.mtx -o link.mtx && test -L link.mtx && cat c.mtx", 0,
           "real general\n1 1 1\n1 1 13\n");
    save("empty.mtx", BANNER "0 0 0\n");
    expect("outcrop spgemm empty.mtx -o /dev/stdout", 0, "general\n0 0 0\n");
}

static void a_bad_file_is_named_with_its_line_and_leaves_the_output(void **)
{
    static const char *const cases[][2] = {
        {"", "a.mtx:1: not a Matrix Market file"},
        {"1 1 1\n", "a.mtx:1: not a Matrix Market file"},
        {"%%MatrixMarket matrix coordinate quaternion general\n", "a.mtx:1: unknown field"},
        {"%%MatrixMarket matrix coordinate real general\r1 1 0\r", "a.mtx:1: lines end in a bare carriage return"},
        {BANNER "% no sizes\n", "a.mtx:2: the file ends before its sizes"},
        {BANNER "2 2 2\n1 1 1\n", "a.mtx:3: the file ends after 1 of its 2 entries"},
        {BANNER "2 2 2000000000\n1 1 1\n", "a.mtx:3: the file ends after 1 of its 2000000000 entries"},
        {BANNER "2000000000 2 1\n1 1 1\n", "a.mtx:2: the number of rows 2000000000 is outside"},
        {BANNER "2 2 99999999999999999999\n", "a.mtx:2: the number of entries"},
        {BANNER "2 -2 1\n", "a.mtx:2: the number of columns -2 is outside"},
        {BANNER "2 2 1\n\n3 1 1\n", "a.mtx:4: the row 3 is outside 1 to 2"},
        {BANNER "2 2 1\n1 0 1\n", "a.mtx:3: the column 0 is outside 1 to 2"},
        {BANNER "2 2 1\n1 1\n", "a.mtx:3: the value is missing"},
        {BANNER "2 2 1\n1 1 1,5\n", "a.mtx:3: the value \"1,5\" is not a number"},
        {BANNER "2 2 1\n1 1 1e999\n", "a.mtx:3: the value 1e999 is too large"},
        {BANNER "2 2 1\n1 1 1 1\n", "a.mtx:3: unexpected \"1\""},
        {BANNER "2 2 1\n1 1 1\n2 2 1\n", "a.mtx:4: more entries than the 1"},
        {"%%MatrixMarket matrix array real general\n90000 90000\n", "a.mtx:2: the array has more than"},
        {"%%MatrixMarket matrix coordinate real symmetric\n2 3 0\n", "a.mtx:2: a 2 by 3 matrix cannot have a symmetry"},
    };
    save("c.mtx", "precious");
    for (size_t i = 0; i < COUNT(cases); i++) {
        save("a.mtx", cases[i][0]);
        expect("outcrop spgemm a.mtx -o c.mtx", 1, cases[i][1]);
    }
    save("a.mtx", BANNER "2 3 1\n1 1 1\n");
    expect("outcrop spgemm a.mtx a.mtx -o c.mtx", 1, "a.mtx has 3 columns, but a.mtx has 2 rows");
    expect("outcrop spgemm a.mtx --add a.mtx -o c.mtx", 1, "a.mtx is 2 x 3, but the product is 2 x 2");
    expect("outcrop spgemm missing.mtx -o c.mtx", 1, "missing.mtx: No such file");
    expect("trap '' XFSZ; ulimit -f 0; OUTCROP_DEVICE=cpu outcrop spgemm a.mtx -o c.mtx", 1, "c.mtx: File too large");
    expect("cat c.mtx; ls", 0, "preciousa.mtx\nc.mtx\n");
    assert_null(strstr(output, "part"));
}

static void info_says_what_is_used_and_why(void **)
{
    expect("OUTCROP_DEVICE=CPU OUTCROP_ISA=baseline OUTCROP_NUM_THREADS=3 outcrop info", 0,
           "instruction set baseline, 3 threads");
    assert_non_null(strstr(output, "No GPU is used: OUTCROP_DEVICE is cpu"));
    expect("OUTCROP_DEVICE=gpu outcrop info", 1, "OUTCROP_DEVICE=gpu is not one of: auto cpu cuda");
    expect("CUDA_VISIBLE_DEVICES= OUTCROP_DEVICE=cuda outcrop info", 1, "No device: ");
    expect("CUDA_VISIBLE_DEVICES= OUTCROP_DEVICE=auto outcrop info", 0, "(cpu)");
}

static void bench_checks_its_results_and_its_cases(void **)
{
    expect("outcrop bench 'gemm type=z m=9 trans=NT batch=3' 'grouped dims=2,3' 'ger m=5' 'dgmm m=5 side=R' "
           "'spgemm matrix=rmat scale=5 add=1' | grep -c right",
           0, "\n5\n");
    expect("outcrop bench 'gemm m=9 size=3'", 1, "\"size=3\" is not a setting");
    expect("outcrop bench 'gemm m=1e9'", 1, "terabyte");
    expect("outcrop frobnicate", 2, "unknown command");
    expect("outcrop spgemm a.mtx --alpha two", 2, "--alpha takes a number");
}

static void a_logged_call_replays_as_itself(void **)
{
    static const char *const lines[] = {
        "./rocblas-bench -f gemv -r f64_r --transposeA T -m 5 -n 3 --alpha 2 --lda 7 --incx -2 --beta 0.5 --incy 1",
        "./rocblas-bench --api 1 -f scal_batched -r f32_c -n 9 --alpha 0.6 --alphai -0.8 --incx 1 --batch_count 3",
        "./rocblas-bench -f trsv -r f32_r --uplo L --transposeA N --diag U -n 4 --lda 6 --incx 1",
    };
    for (size_t i = 0; i < COUNT(lines); i++) {
        char command[512];
        snprintf(command, sizeof command, "ROCBLAS_LAYER=2 ROCBLAS_LOG_BENCH_PATH=log outcrop bench %s && uniq log",
                 lines[i]);
        expect(command, 0, lines[i]);
    }
    expect("ROCBLAS_LAYER=1 outcrop bench -f axpy -r z -n 3 --alpha 2 2>&1 | grep -m1 axpy,", 0,
           "rocblas_zaxpy,3,(2,0),0x");
    expect("ROCBLAS_LAYER=4 outcrop bench -f ger -r d -m 3 -n 2", 0,
           "M: 3, N: 2, incx: 1, incy: 1, lda: 3, call_count: ");
    expect("outcrop bench -f gemz", 1, "there is no routine \"gemz\"");
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)
SUITE(command, IN_FOLDER(spgemm_agrees_with_cxsparse_on_public_matrices), IN_FOLDER(spgemm_scales_and_adds),
      IN_FOLDER(a_bad_file_is_named_with_its_line_and_leaves_the_output), IN_FOLDER(info_says_what_is_used_and_why),
      IN_FOLDER(bench_checks_its_results_and_its_cases), IN_FOLDER(a_logged_call_replays_as_itself));
