/* A graph on the CPU: operations in the order of their submission, which respects every dependency. */
#ifndef OUTCROP_CPU_GRAPH_H
#define OUTCROP_CPU_GRAPH_H

#include "core/backend.h"

struct ihipGraph {
    struct node {
        enum operation_kind kind;
        union {
#define MEMBER(KIND, name) struct name name;
            EACH_PLAIN_OPERATION(MEMBER)
        } problem;
    } *nodes;
    size_t count, capacity;
    struct graph_scratch *scratch;
};

hipError_t graph_append(hipGraph_t graph, enum operation_kind kind, const void *problem);

/* Memory that lasts as long as the graph or any copy of it. */
hipError_t graph_take_scratch(hipGraph_t graph, size_t size, void **scratch);

hipError_t graph_copy(hipGraph_t *copy, hipGraph_t graph);
hipError_t graph_destroy(hipGraph_t graph);

#endif
