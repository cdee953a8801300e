// What a host says of guests whose files were built with other flags. gamekit's own options must undo -mfma.

#include <gamekit/net/detail/arithmetic.hpp>

#include <cstdio>
#include <string>

using gamekit::net::detail::Arithmetic;

Arithmetic exactArithmetic();
Arithmetic fusedArithmetic();
Arithmetic fastArithmetic();

int main() {
    if (!__builtin_cpu_supports("fma")) {
        return 77;
    }
    int failures = 0;
    const auto expect = [&](const Arithmetic& hosts, const Arithmetic& guests, const std::string& wanted) {
        const std::string found = compareArithmetic(hosts, guests);
        if (wanted.empty() ? !found.empty() : found.find(wanted) == std::string::npos) {
            std::printf("expected \"%s\", but got \"%s\"\n", wanted.c_str(), found.c_str());
            ++failures;
        }
    };
    const Arithmetic own = gamekit::net::detail::probeArithmetic<int>();
    Arithmetic foreign = fusedArithmetic();
    foreign.compiler = "another";
    expect(own, exactArithmetic(), "");
    expect(own, fusedArithmetic(), "only the guest fuses");
    expect(fastArithmetic(), own, "only the host is built with -ffast-math");
    expect(fusedArithmetic(), fusedArithmetic(), "");
    expect(fusedArithmetic(), foreign, "two compilers");
    return failures;
}
