/* A replayed routine through cuBLAS, whose arguments are rocBLAS's with other enums. */
#include <cublas_v2.h>

#include "bench/replay.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static cublasHandle_t handle;
static void *function;
static int64_t arguments[MOST_FIELDS];

static void *look_up(const char *ours)
{
    char name[64] = "cublas", *to = name + strlen(name);
    for (const char *from = ours + strlen("rocblas"); *from; from++)
        *to++ = (char)(*from == '_' ? toupper(*++from) : *from);
    snprintf(to, 4, "_v2");
    void *found = dlsym(RTLD_DEFAULT, name);
    *to = '\0';
    return found ? found : dlsym(RTLD_DEFAULT, name);
}

static int64_t translated(const struct replay *r, int i)
{
    const struct field *field = &r->signature->fields[i];
    const int64_t value = r->arguments[i].value;
    if (field->kind == FIELD_LETTER)
        return *field->flag == 'u' ? value == rocblas_fill_upper : value % 10 - 1;
    if (field->kind != FIELD_DATATYPE)
        return strcmp(field->flag, "algo") == 0 ? CUBLAS_GEMM_DEFAULT : value;
    const int type = *(const int *)(r->call + field->at), real = real_part_of(type);
    if (strcmp(field->flag, "compute_type") != 0 || !strstr(r->signature->name, "gemm"))
        return outcrop_datatypes[type].hip;
    return real == ELEMENT_F64   ? CUBLAS_COMPUTE_64F
           : real == ELEMENT_I32 ? CUBLAS_COMPUTE_32I
           : real == ELEMENT_F16 ? CUBLAS_COMPUTE_16F
                                 : CUBLAS_COMPUTE_32F;
}

/* cuBLAS's gemm has no D, so it updates C where Outcrop has D. Its symv is fastest with atomics. */
static bool begin(struct workload *w)
{
    const struct replay *r = w->replay;
    const bool has_d = strstr(r->signature->name, "gemm") && strstr(r->signature->name, "_ex");
    if ((!handle && cublasCreate(&handle)) || cublasSetStream(handle, (cudaStream_t)w->stream) ||
        cublasSetPointerMode(handle, r->device_scalars) || cublasSetAtomicsMode(handle, CUBLAS_ATOMICS_ALLOWED))
        return false;
    int count = 0;
    arguments[count++] = (intptr_t)handle;
    for (int i = 0; i < r->signature->count; i++) {
        const char *flag = r->signature->fields[i].flag;
        if (!has_d || !(strcmp(flag, "c") == 0 || strcmp(flag, "c_type") == 0 || strcmp(flag, "ldc") == 0 ||
                        strcmp(flag, "stride_c") == 0))
            arguments[count++] = translated(r, i);
    }
    function = look_up(r->signature->name);
    return function && call_with(function, arguments) == CUBLAS_STATUS_SUCCESS;
}

static void run(struct workload *w, const struct operands *o)
{
    (void)w, (void)o;
    call_with(function, arguments);
}

const struct route cublas_replay = {"cublas", begin, run, .only = REPLAY};
