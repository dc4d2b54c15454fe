/* Upstream keeps hipBLAS's status and operation enums here; Outcrop declares them in hipblas.h. */
#include <hipblas/hipblas.h>
