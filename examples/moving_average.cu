// SPDX-License-Identifier: GPL-3.0-or-later
// The mean power of the latest `taps` samples. Give it inputs="complex x",
// outputs="float power", params="int taps = 16" and a lookback of taps - 1 or more.

__global__ void moving_average(const complex* x, float* power, int count, int taps)
{
    const int item = blockIdx.x * blockDim.x + threadIdx.x;
    if (item >= count)
        return;
    float sum = 0;
    for (int back = 0; back < taps; ++back)
        sum += norm(x[item - back]);
    power[item] = sum / taps;
}
