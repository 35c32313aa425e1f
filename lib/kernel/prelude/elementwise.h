// SPDX-License-Identifier: GPL-3.0-or-later
// The loop round fused expressions. It follows their generated gpudsp_compute().

#ifdef __CUDACC_RTC__

GPUDSP_ENTRY(__launch_bounds__(256))
{
    using namespace gpudsp;
    constexpr unsigned threads = 256;
    const unsigned total = gpudsp_a.count * gpudsp_length;
    const unsigned first = blockIdx.x * (threads * gpudsp_thread_elements) + threadIdx.x;
    const auto compute = [&](unsigned element) {
        return gpudsp_compute(gpudsp_a, element / gpudsp_length, element % gpudsp_length);
    };
    if (first + threads * (gpudsp_thread_elements - 1) >= total) {
#pragma unroll 1
        for (unsigned element = first; element < total; element += threads)
            gpudsp_store(gpudsp_a, element, compute(element));
        return;
    }
    // With every load ahead of the first store, enough are in flight to fill the bus.
    gpudsp_results results[gpudsp_thread_elements];
#pragma unroll
    for (int turn = 0; turn < gpudsp_thread_elements; ++turn)
        results[turn] = compute(first + turn * threads);
#pragma unroll
    for (int turn = 0; turn < gpudsp_thread_elements; ++turn)
        gpudsp_store(gpudsp_a, first + turn * threads, results[turn]);
}

#else

GPUDSP_ENTRY()
{
    using namespace gpudsp;
    const gpudsp_arguments a = gpudsp_a;
    const int count = a.count;
    const auto run = [&] {
#pragma GCC ivdep
        for (int item = 0; item < count; ++item)
#pragma GCC ivdep
            for (int bin = 0; bin < gpudsp_length; ++bin)
                gpudsp_store(a, item * gpudsp_length + bin, gpudsp_compute(a, item, bin));
    };
    // Two copies, so that the second has no test for the stream's start and is
    // vectorised.
    if (gpudsp_near_start(a))
        run();
    else
        run();
}

#endif
