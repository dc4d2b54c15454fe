/* The C++ overloads that take a pointer to any pointer. Part of hip_runtime_api.h. */
#ifdef __cplusplus
extern "C++" {

template <class T> hipError_t hipMalloc(T **ptr, size_t size) { return hipMalloc((void **)ptr, size); }

template <class T> hipError_t hipMallocPitch(T **ptr, size_t *pitch, size_t width, size_t height)
{
    return hipMallocPitch((void **)ptr, pitch, width, height);
}

template <class T> hipError_t hipMallocManaged(T **ptr, size_t size, unsigned flags = hipMemAttachGlobal)
{
    return hipMallocManaged((void **)ptr, size, flags);
}

template <class T> hipError_t hipHostMalloc(T **ptr, size_t size, unsigned flags = hipHostMallocDefault)
{
    return hipHostMalloc((void **)ptr, size, flags);
}
}
#endif
