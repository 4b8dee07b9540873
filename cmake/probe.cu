// Set-up accepts a toolkit and a host compiler only if they compile this.
#include <histeq/lab.cuh>

__global__ void clear(unsigned* word) { *word = 0; }

void probe(unsigned* word) { clear<<<1, 1>>>(word); }
