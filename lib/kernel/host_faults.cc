// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/host_faults.h"

#include <csetjmp>
#include <csignal>
#include <vector>

namespace gr::gpudsp::kernels {
namespace {

thread_local sigjmp_buf* way_out = nullptr;

struct sigaction earlier_actions[NSIG];

void on_fault(int signal, siginfo_t* details, void*)
{
    if (way_out != nullptr)
        siglongjmp(*way_out, signal);
    // It is no kernel's. The instruction will fault again, into the earlier handler.
    sigaction(signal, &earlier_actions[signal], nullptr);
    if (details->si_code <= 0 || signal == SIGTRAP)
        raise(signal);
}

bool catch_faults()
{
    struct sigaction action {
    };
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    for (const int signal : { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP })
        sigaction(signal, &action, &earlier_actions[signal]);
    return true;
}

/// Where the handler runs once a kernel has used up its thread's stack.
class spare_stack
{
public:
    spare_stack()
    {
        const stack_t own{ d_memory.data(), 0, d_memory.size() };
        sigaltstack(&own, &d_earlier);
    }
    spare_stack(const spare_stack&) = delete;
    spare_stack& operator=(const spare_stack&) = delete;
    ~spare_stack() { sigaltstack(&d_earlier, nullptr); }

private:
    std::vector<char> d_memory = std::vector<char>(1 << 17);
    stack_t d_earlier{};
};

} // namespace

int run_guarded(const std::function<void()>& code)
{
    [[maybe_unused]] static const bool catching = catch_faults();
    thread_local const spare_stack spare;
    sigjmp_buf here;
    if (const int signal = sigsetjmp(here, 0); signal != 0) {
        way_out = nullptr;
        return signal;
    }
    way_out = &here;
    code();
    way_out = nullptr;
    return 0;
}

} // namespace gr::gpudsp::kernels
