/* The version of hipSPARSE whose interface Outcrop serves. */
#ifndef OUTCROP_HIPSPARSE_VERSION_H
#define OUTCROP_HIPSPARSE_VERSION_H

#define hipsparseVersionMajor 4
#define hipsparseVersionMinor 0
#define hipsparseVersionPatch 0

#endif
