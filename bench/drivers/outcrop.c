/* Outcrop alone, for the CPU, where each contender has a process of its own. */
#include "bench/harness.h"

int main(void)
{
    return serve_cases("Outcrop", (const struct route *[]){&outcrop_route, &outcrop_replay, hipsparse_routes, NULL});
}
