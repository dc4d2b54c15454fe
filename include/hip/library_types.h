/* hipDataType is declared with the runtime. */
#include <hip/hip_runtime_api.h>
