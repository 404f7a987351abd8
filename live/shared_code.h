/* Marks inline functions that both the kernels and plain C compile, so that the code the GPU runs
 * is the code that the unit tests exercise. */
#ifndef LIVE_SHARED_CODE_H
#define LIVE_SHARED_CODE_H

#ifdef __CUDACC__
#define SHARED_CODE static inline __host__ __device__
#else
#define SHARED_CODE static inline
#endif

enum { WARP_LANES = 32, SECTOR_BYTES = 32 };

#endif
