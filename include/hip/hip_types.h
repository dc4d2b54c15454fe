/* The HIP runtime's handles, and what every Outcrop header shares. */
#ifndef OUTCROP_HIP_TYPES_H
#define OUTCROP_HIP_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define OUTCROP_DEFAULT(value) = value
#else
#define OUTCROP_DEFAULT(value)
#endif

/* Code that is shared with kernels still compiles for the host alone. */
#if !defined(__CUDACC__) && !defined(__host__)
#define __host__
#define __device__
#endif

/* On an NVIDIA GPU these are CUDA's own objects. */
#ifdef __CUDACC__
typedef struct CUstream_st *hipStream_t;
typedef struct CUevent_st *hipEvent_t;
#else
typedef struct ihipStream_t *hipStream_t;
typedef struct ihipEvent_t *hipEvent_t;
#endif
typedef struct ihipGraph *hipGraph_t;
typedef struct hipGraphExec *hipGraphExec_t;
typedef struct hipGraphNode *hipGraphNode_t;
typedef void *hipDeviceptr_t;

#define hipStreamLegacy ((hipStream_t)1)
#define hipStreamPerThread ((hipStream_t)2)

#endif
