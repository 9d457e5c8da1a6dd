"""How CUDA, Kokkos and alpaka spell a buffer, a kernel and a launch."""

from case import Parameter, arguments, declarations

SUPPORT = """#pragma once
#include <cstdio>
#include <cstdlib>
#include <cstring>

// Junk may be beyond the range of every integer.
BOTH inline long long number(double value) { return value > -1e9 && value < 1e9 ? value : 77; }

inline void note(long long value) { std::printf("%lld\\n", value); }

inline void show(const void *data, size_t bytes) {
  unsigned long long hash = 0;
  for (size_t at = 0; at < bytes; ++at)
    hash = hash * 1099511628211ULL + static_cast<const unsigned char *>(data)[at] + 1;
  std::printf("%llx\\n", hash);
}
"""
ON_A_CPU = """
inline unsigned long long seen;
inline void see(long long value) { seen += 2 * static_cast<unsigned long long>(value) + 1; }

inline void endCase() {
  note(seen);
  seen = 0;
}
"""


class Dialect:
    suffix = ".cpp"
    start = ""
    # The qualifier of a global that kernels use.
    on_device = ""
    # The qualifier of a function for both sides.
    both = ""

    def __init__(self, case):
        self.case = case
        self.made = 0
        # An obstacle may launch the kernels in another way.
        self.launch = self.plain_launch

    def plain_launch(self):
        raise NotImplementedError

    def new_name(self, stem):
        self.made += 1
        return f"{stem}{self.made}"

    def parameter(self, name, element, argument=None):
        """A buffer as a kernel takes it."""
        return Parameter(f"{element} *", name, self.pointer(argument or name))

    def at(self, name, index):
        return f"{name}[{index}]"

    def pointer(self, name):
        return f"{name}.data()"

    def release(self, name):
        return ""

    def show(self, name, element, count):
        return f"$wait\nshow({self.pointer(name)}, ({count}) * sizeof({element}));\n"

    def reads(self):
        """Host statements that print `p[$probe]`. The first works in any file."""
        return ["$wait\nnote(number(p[$probe]));"]

    def publish(self, statement):
        return statement


class Cuda(Dialect):
    name = "cuda"
    suffix = ".cu"
    device = on_device = "__device__"
    both = "__host__ __device__"
    wait = "cudaDeviceSynchronize();"
    barrier = "__syncthreads();"
    rank, ranks = "threadIdx.x", "blockDim.x"
    team_parameters = ()
    support = (
        SUPPORT.replace("BOTH", both)
        + """
static __device__ unsigned long long seen;
// NOLINTNEXTLINE(kerf-contended-atomic): the cases count on threads that do not meet here.
static __device__ void see(long long value) { atomicAdd(&seen, 2ULL * value + 1); }
template <class T> __global__ void peek(const T *at) { see(number(*at)); }

template <class Body> __global__ void forEach(int n, Body body) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    body(i);
}

template <class T> void *addressOf(T &symbol) {
  void *address = nullptr;
  cudaGetSymbolAddress(&address, symbol);
  return address;
}

inline void download(const void *data, size_t bytes) {
  void *copy = malloc(bytes);
  cudaMemcpy(copy, data, bytes, cudaMemcpyDeviceToHost);
  show(copy, bytes);
  free(copy);
}

template <class T> void upload(T *data, int n, int scale) {
  T *copy = new T[n];
  for (int i = 0; i < n; ++i)
    copy[i] = (1 + i * 7 % 11) * scale;
  cudaMemcpy(data, copy, n * sizeof(T), cudaMemcpyHostToDevice);
  delete[] copy;
}

static void endCase() {
  if (cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess) {
    std::fprintf(stderr, "error: a call of CUDA has failed\\n");
    std::_Exit(1);
  }
  unsigned long long sum = 0, none = 0;
  cudaMemcpyFromSymbol(&sum, seen, sizeof sum);
  cudaMemcpyToSymbol(seen, &none, sizeof none);
  note(sum);
}
"""
    )

    def __init__(self, case):
        super().__init__(case)
        self.threads = case.pick(32, 64, 96)
        # What follows the sizes between the chevrons.
        self.configuration = ""

    def buffer(self, element):
        return f"{element} *"

    def pointer(self, name):
        return name

    def allocate(self, name, element, count):
        address = self.case.pick(f"&{name}", f"(void **)&{name}")
        return f"{element} *{name};\ncudaMalloc({address}, ({count}) * sizeof({element}));\n"

    def release(self, name):
        return f"cudaFree({name});\n"

    def show(self, name, element, count):
        return f"download({name}, ({count}) * sizeof({element}));\n"

    def reads(self):
        copy = "cudaMemcpy(&value, p + $probe, sizeof value, cudaMemcpyDeviceToHost);"
        return [f"$pointee value;\n{copy}\nnote(number(value));", "peek<<<1, 1>>>(p + $probe);"]

    def publish(self, statement):
        if "host" in self.case.has:
            return statement
        return f"if (threadIdx.x == 0)\n{statement}\n$barrier"

    def plain_launch(self, name, blocks, parameters):
        return f"{name}<<<{blocks}, $threads$configuration>>>({arguments(parameters)});\n"

    def kernel(self, blocks, parameters, body):
        name = self.new_name("kernel")
        parameters = [*parameters, *self.case.key_parameters]
        head = f"$template __global__ void {name}({declarations(parameters)})"
        self.case.kernels += f"{head} {{\n{body}\n}}\n"
        return self.launch(f"{name}$instance", blocks, parameters)

    def each(self, count, parameters, body, index="i", less=""):
        """Runs the body for each index below `count`, from which `less` is taken off."""
        if not self.case.key_is_on_device and self.case.pick(True, False):
            count, less = count + less, ""
        start = f"int {index} = blockIdx.x * blockDim.x + threadIdx.x"
        test, stride = f"{index} < n{less}", f"{index} += gridDim.x * blockDim.x"
        enough = f"({count} + $threads - 1) / $threads"
        blocks, body = self.case.pick(
            (enough, f"const {start};\nif ({test}) {{\n{body}\n}}"),
            (enough, f"const {start};\nif ({index} >= n{less})\nreturn;\n{body}"),
            (2, f"for ({start}; {test}; {stride}) {{\n{body}\n}}"),
        )
        return self.kernel(blocks, [Parameter("int", "n", count), *parameters], body)

    def team(self, parameters, body):
        return self.kernel(1, parameters, "__shared__ $element buffer[kSize];\n" + body)

    def scratch(self):
        return "$element *"

    def spread(self, bound, body):
        return f"for (int i = $rank; i < {bound}; i += $ranks) {{\n{body}\n}}\n"


class Kokkos(Dialect):
    name = "kokkos"
    device = "KOKKOS_INLINE_FUNCTION"
    wait = "Kokkos::fence();"
    barrier = "team.team_barrier();"
    rank, ranks, threads = "team.team_rank()", "team.team_size()", 1
    team_parameters = (Parameter("const Kokkos::TeamPolicy<>::member_type &", "team"),)
    start = "Kokkos::ScopeGuard guard;"
    support = (
        SUPPORT.replace("BOTH ", "")
        + ON_A_CPU
        + """
#include <Kokkos_Core.hpp>

// All launches share one block of scratch memory, which may hold an earlier case's zeros.
inline void soilScratch() {
  using Teams = Kokkos::TeamPolicy<>;
  const auto teams = Teams(1, 1).set_scratch_size(0, Kokkos::PerTeam(8200));
  Kokkos::parallel_for(teams, KOKKOS_LAMBDA(const Teams::member_type &team) {
    std::memset(team.team_shmem().get_shmem(8192), 0x5A, 8192);
  });
}
"""
    )

    def buffer(self, element):
        return f"Kokkos::View<{element} *>"

    def parameter(self, name, element, argument=None):
        return Parameter(self.buffer(element), name, argument)

    def at(self, name, index):
        return f"{name}({index})"

    def allocate(self, name, element, count):
        label = f'Kokkos::view_alloc(Kokkos::WithoutInitializing, "{name}")'
        return f"{self.buffer(element)} {name}({label}, {count});\n"

    def each(self, count, parameters, body, index="i", less="", as_functor=None):
        label = self.case.pick("", '"work", ')
        size = self.case.pick("{}", "Kokkos::RangePolicy<>(0, {})").format(count + less)
        if as_functor or (as_functor is None and self.case.rng.random() < 0.3):
            name = self.new_name("Functor")
            parameters = [*parameters, *self.case.key_parameters]
            members = "".join(f"{each.type} {each.name};\n" for each in parameters)
            call = f"$device void operator()(int {index}) const {{\n{body}\n}}"
            self.case.kernels += f"$template struct {name} {{\n{members}{call}\n}};\n"
            values = ", ".join(
                f"static_cast<{each.type}>({each.argument})" if each.argument else each.name
                for each in parameters
            )
            return f"Kokkos::parallel_for({label}{size}, {name}$instance{{{values}}});\n"
        launch = (
            f"Kokkos::parallel_for({label}{size}, KOKKOS_LAMBDA(int {index}) {{\n{body}\n}});\n"
        )
        renamed = [each for each in parameters if each.argument not in (None, each.name)]
        if not renamed:
            return launch
        copies = "".join(f"{each.type} {each.name} = {each.argument};\n" for each in renamed)
        return f"{{\n{copies}{launch}}}\n"

    def team(self, parameters, body):
        bytes_ = f"Kokkos::PerTeam({self.scratch()}::shmem_size(kSize))"
        policy = f"Kokkos::TeamPolicy<>(1, Kokkos::AUTO).set_scratch_size(0, {bytes_})"
        head = f"KOKKOS_LAMBDA({declarations(self.team_parameters)})"
        scratch = f"{self.scratch()} buffer(team.team_scratch(0), kSize);"
        return (
            f"soilScratch();\nKokkos::parallel_for({policy}, {head} {{\n{scratch}\n{body}\n}});\n"
        )

    def scratch(self):
        space = "Kokkos::DefaultExecutionSpace::scratch_memory_space"
        return f"Kokkos::View<$element *, {space}, Kokkos::MemoryUnmanaged>"

    def spread(self, bound, body):
        return self.case.pick(
            Cuda.spread(self, bound, body),
            f"Kokkos::parallel_for(Kokkos::TeamThreadRange(team, {bound}), [&](int i) {{\n"
            f"{body}\n}});\n",
        )


class Alpaka(Dialect):
    name = "alpaka"
    device = "ALPAKA_FN_ACC inline"
    wait = "alpaka::wait(queue);"
    support = (
        SUPPORT.replace("BOTH ", "")
        + "#include <alpaka/alpaka.hpp>\n"
        + "inline alpaka::DevCpu cpu;\ninline alpaka::Queue queue;\n"
        + ON_A_CPU
    )

    def buffer(self, element):
        return f"alpaka::BufCpu<{element}>"

    def allocate(self, name, element, count):
        return f"auto {name} = alpaka::allocBuf<{element}, int>(cpu, {count});\n"

    def plain_launch(self, call):
        return self.case.pick(
            f"alpaka::exec<alpaka::AccCpuSerial>(queue, {call});\n",
            f"alpaka::enqueue(queue, alpaka::createTaskKernel<alpaka::AccCpuSerial>({call}));\n",
        )

    def each(self, count, parameters, body, index="i", less=""):
        name = self.new_name("Kernel")
        parameters = [Parameter("int", "n", count + less), *parameters, *self.case.key_parameters]
        head = f"void operator()(const Acc &acc, {declarations(parameters)}) const"
        loop = f"for (int {index} : alpaka::uniformElements(acc, n)) {{\n{body}\n}}"
        self.case.kernels += (
            f"$template struct {name} {{\n"
            f"template <class Acc> ALPAKA_FN_ACC {head} {{\n{loop}\n}}\n}};\n"
        )
        shape = f"alpaka::WorkDivMembers(1, 1, {count})"
        return self.launch(f"{shape}, {name}$instance(), {arguments(parameters)}")


DIALECTS = {dialect.name: dialect for dialect in (Cuda, Kokkos, Alpaka)}
