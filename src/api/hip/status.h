/* How every call of the HIP runtime ends. */
#ifndef OUTCROP_HIP_STATUS_H
#define OUTCROP_HIP_STATUS_H

#include "core/backend.h"

/* Notes the status for the thread's error queries, and returns it. */
hipError_t noted(hipError_t status);

/* The noted status of a call to a slot of the back end, which is only made if the arguments are valid. */
#define FORWARD(valid, call)                                                                                           \
    noted(!outcrop_backend() ? hipErrorNoDevice : !(valid) ? hipErrorInvalidValue : outcrop_backend()->call)

#endif
