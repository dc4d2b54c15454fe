#include "cpu/graph.h"
#include "core/gemm_groups.h"

#include <stdlib.h>
#include <string.h>

static hipError_t append_node(hipGraph_t graph, enum operation_kind kind, const void *problem, size_t size)
{
    if (graph->count == graph->capacity) {
        const size_t capacity = 2 * graph->capacity + 4;
        struct node *nodes = reallocarray(graph->nodes, capacity, sizeof *nodes);
        if (!nodes)
            return hipErrorOutOfMemory;
        graph->nodes = nodes;
        graph->capacity = capacity;
    }
    struct node *node = &graph->nodes[graph->count++];
    node->kind = kind;
    memcpy(&node->problem, problem, size);
    return hipSuccess;
}

/* One node a group, since the caller's arrays do not outlive the call. */
static hipError_t append_groups(hipGraph_t graph, const struct gemm_groups *groups)
{
    for (int64_t group = 0, first = 0; group < groups->count; group++) {
        const struct gemm g = gemm_of_group(groups, group, first);
        first += g.batch;
        if (!is_idle(&g))
            TRY(append_node(graph, OPERATION_GEMM, &g, sizeof g));
    }
    return hipSuccess;
}

hipError_t graph_append(hipGraph_t graph, enum operation_kind kind, const void *problem)
{
    switch (kind) {
    case OPERATION_COPY: return append_node(graph, kind, problem, sizeof(struct copy));
    case OPERATION_FILL: return append_node(graph, kind, problem, sizeof(struct fill));
    case OPERATION_INDEX_SHIFT: return append_node(graph, kind, problem, sizeof(struct index_shift));
    case OPERATION_GEMM: return append_node(graph, kind, problem, sizeof(struct gemm));
    case OPERATION_MATRIX_MAP: return append_node(graph, kind, problem, sizeof(struct matrix_map));
    case OPERATION_GEMM_GROUPS: return append_groups(graph, problem);
    default: return hipErrorStreamCaptureUnsupported;
    }
}

hipError_t graph_copy(hipGraph_t *copy, hipGraph_t graph)
{
    hipGraph_t fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return hipErrorOutOfMemory;
    for (const struct node *node = graph->nodes; fresh->count < graph->count; node++) {
        if (graph_append(fresh, node->kind, &node->problem)) {
            graph_destroy(fresh);
            return hipErrorOutOfMemory;
        }
    }
    *copy = fresh;
    return hipSuccess;
}

hipError_t graph_destroy(hipGraph_t graph)
{
    free(graph->nodes);
    free(graph);
    return hipSuccess;
}
