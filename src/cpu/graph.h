/* A graph on the CPU: operations in the order of their submission, which respects every dependency. */
#ifndef OUTCROP_CPU_GRAPH_H
#define OUTCROP_CPU_GRAPH_H

#include "core/backend.h"

struct ihipGraph {
    struct node {
        enum operation_kind kind;
        union {
            struct copy copy;
            struct fill fill;
            struct index_shift index_shift;
            struct gemm gemm;
            struct matrix_map matrix_map;
        } problem;
    } *nodes;
    size_t count, capacity;
};

hipError_t graph_append(hipGraph_t graph, enum operation_kind kind, const void *problem);
hipError_t graph_copy(hipGraph_t *copy, hipGraph_t graph);
hipError_t graph_destroy(hipGraph_t graph);

#endif
