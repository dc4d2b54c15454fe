#include "sparse/sweeps.h"

static hipError_t survey_rows(struct job *step, struct analysis *analysis, const struct sparse *a,
                              struct findings *found)
{
    struct findings *findings = NULL;
    TRY(take_findings(step, &findings));
    TRY(survey(step, a->rows, pattern_of(a, &analysis->how), (int *)analysis->sweep.diagonal, findings));
    return read_findings(step, findings, found);
}

static hipError_t study(struct job *kept, struct job *step, struct analysis *analysis, const struct sparse *a)
{
    struct sweep *sweep = &analysis->sweep;
    struct findings found;
    TRY(arrange(kept, a, &analysis->how));
    TRY(take_ints(kept, 2 * a->rows + 1, (int **)&sweep->diagonal));
    sweep->order = (int *)sweep->diagonal + a->rows;
    sweep->zero_pivot = (unsigned *)sweep->order + a->rows;
    TRY(survey_rows(step, analysis, a, &found));
    if (found.disorder) {
        TRY(sort_arrangement(kept, a, &analysis->how));
        TRY(survey_rows(step, analysis, a, &found));
    }
    analysis->first_lacking = a->rows - found.lacking;
    sweep->longest = found.longest;
    sweep->a = pattern_of(a, &analysis->how);
    TRY(submit(step->queue, OPERATION_SWEEP, sweep));
    return step->queue->backend->stream_synchronize(step->queue->stream); /* a solve may come on another stream */
}

hipError_t analyse(struct analysis *analysis, const struct queue *queue, const struct sparse *a, bool upper)
{
    struct job step = {.queue = queue, .batch = 1};
    TRY(refuse_capture(&step));
    discard(&analysis->memory);
    *analysis =
        (struct analysis){.n = a->rows, .nnz = a->nnz, .sweep = {SWEEP_ORDER, .n = (int)a->rows, .upper = upper}};
    if (a->rows)
        TRY(end_job(&step, study(renew(&analysis->memory, queue), &step, analysis, a)));
    analysis->is_done = true;
    return hipSuccess;
}

hipError_t run_sweep(struct job *job, struct analysis *analysis, const struct sparse *a, struct sweep sweep,
                     bool finds_pivots)
{
    const struct sweep *fixed = &analysis->sweep;
    if (a->rows == 0 || (sweep.kind == SWEEP_SOLVE && sweep.rhs == 0))
        return hipSuccess;
    sweep.type = a->values.type;
    sweep.conjugate = a->values.conjugate;
    sweep.n = fixed->n;
    sweep.longest = fixed->longest;
    sweep.diagonal = fixed->diagonal;
    sweep.order = fixed->order;
    sweep.upper = fixed->upper;
    if (finds_pivots) {
        sweep.zero_pivot = fixed->zero_pivot;
        TRY(submit(job->queue, OPERATION_FILL, &(struct fill){sweep.zero_pivot, sizeof(unsigned), 0xff}));
        analysis->has_swept = true;
    }
    TRY(gather_values(job, a, &analysis->how, &sweep.a));
    TRY(submit(job->queue, OPERATION_SWEEP, &sweep));
    const bool moves_back = sweep.kind != SWEEP_SOLVE && analysis->how.order;
    return permute_values(job, ENTRIES_SCATTER, moves_back ? a->nnz : 0, analysis->how.order, sweep.a.values,
                          a->values);
}

hipError_t first_zero_pivot(const struct queue *queue, const struct analysis *analysis, int64_t *row)
{
    unsigned found = (unsigned)analysis->first_lacking;
    if (analysis->has_swept)
        TRY(outcrop_read_back(queue, &found, analysis->sweep.zero_pivot, sizeof found));
    *row = min64(found, analysis->n);
    return hipSuccess;
}
