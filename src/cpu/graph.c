#include "cpu/graph.h"
#include "core/gemm_groups.h"

#include <stdlib.h>
#include <string.h>

/* A list whose tail copies of a graph share. Each piece counts the graphs and pieces that point to it. */
struct graph_scratch {
    struct graph_scratch *next;
    _Atomic size_t owners;
    max_align_t memory[];
};

hipError_t graph_take_scratch(hipGraph_t graph, size_t size, void **scratch)
{
    struct graph_scratch *piece = malloc(sizeof *piece + size);
    if (!piece)
        return hipErrorOutOfMemory;
    piece->next = graph->scratch;
    piece->owners = 1;
    graph->scratch = piece;
    *scratch = piece->memory;
    return hipSuccess;
}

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
    if (kind == OPERATION_REDUCTION && ((const struct reduction *)problem)->to_host)
        return hipErrorStreamCaptureUnsupported;
    if (kind == OPERATION_GEMM && ((const struct gemm *)problem)->type == ELEMENT_I8)
        return hipErrorNotSupported;
    switch (kind) {
#define APPEND(KIND, name)                                                                                             \
    case OPERATION_##KIND: return append_node(graph, kind, problem, sizeof(struct name));
        EACH_PLAIN_OPERATION(APPEND)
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
    if ((fresh->scratch = graph->scratch))
        fresh->scratch->owners++;
    *copy = fresh;
    return hipSuccess;
}

hipError_t graph_destroy(hipGraph_t graph)
{
    for (struct graph_scratch *piece = graph->scratch, *next = NULL; piece && --piece->owners == 0; piece = next) {
        next = piece->next;
        free(piece);
    }
    free(graph->nodes);
    free(graph);
    return hipSuccess;
}
