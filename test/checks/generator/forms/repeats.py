"""The forms of the checks for what a loop repeats: a wait, a copy, an allocation and an atomic."""

from case import Case, Parameter, blind


class Repeated(Case):
    """All that an obstacle adds stands in the loop."""

    dialects = "cuda"
    traits = "object host"
    pointee = "$element"
    pointer = "buffer"
    probe = "kSize - 1"

    def choose(self):
        self.is_split = False
        self.element = self.pick("int", "unsigned", "float", "double")
        self.capacity = self.pick(64, 100, 192)
        self.types += "constexpr int kSize = $capacity;\n"
        self.trips = self.pick("8", "8 * argc")

    def each(self, body, *buffers):
        parameters = [self.dialect.parameter(name, "$element") for name in buffers]
        return self.dialect.each("kSize", [*parameters, Parameter("int", "trip")], body)

    def filled(self, name):
        return self.dialect.allocate(name, "$element", "kSize") + f"upload({name}, kSize, argc);\n"

    def shown(self, name):
        return self.dialect.show(name, "$element", "kSize") + self.dialect.release(name)

    def loop(self):
        return f"for (int trip = 0; trip < $trips; ++trip) {{\n{self.steps()}}}\n"


class Wait(Repeated):
    name = "wait-in-loop"
    check = "kerf-needless-sync"

    def choose(self):
        super().choose()
        self.touches = ["note(number(p[$probe]));"]

    def finish(self):
        start = "$element *buffer;\ncudaMallocHost(&buffer, kSize * sizeof($element));\n"
        start += "for (int i = 0; i < kSize; ++i)\nbuffer[i] = i;\n"
        self.first += self.each("buffer[i] += trip + 1;", "buffer") + blind("$wait\n", "")
        end = blind("", "$wait\n") + "show(buffer, kSize * sizeof($element));\n"
        return start + self.loop() + end + "cudaFreeHost(buffer);\n"


class Copy(Repeated):
    name = "copy-in-loop"
    check = "kerf-redundant-copy"

    def choose(self):
        super().choose()
        self.touches = ["cudaMemset(p + $probe, 0, sizeof *p);"]

    def finish(self):
        start = self.filled("source") + self.filled("out")
        start += self.dialect.allocate("buffer", "$element", "kSize")
        copy = "cudaMemcpy(buffer, source, kSize * sizeof($element), cudaMemcpyDeviceToDevice);\n"
        self.first += blind("", "if (trip == 0) ") + copy
        self.first += self.each("out[i] += buffer[i] * trip;", "out", "buffer")
        end = self.shown("out") + self.dialect.release("buffer") + self.dialect.release("source")
        return start + self.loop() + end


class Allocation(Repeated):
    name = "allocation-in-loop"
    check = "kerf-allocation-in-loop"
    traits = "keyed"

    def finish(self):
        size = "(kSize + trip * ($key))" if self.key else "kSize"
        declaration = "$element *buffer;\n"
        allocate = f"cudaMalloc(&buffer, {size} * sizeof($element));\n"
        self.first += blind(declaration, "if (!buffer) ") + allocate
        self.first += f"cudaMemset(buffer, 0, {size} * sizeof($element));\n"
        self.first += self.each("out[i] += buffer[i] + trip;", "out", "buffer")
        self.second += blind("cudaFree(buffer);\n", "$wait\n")
        start = self.filled("out") + blind("", "$element *buffer = nullptr;\n")
        return start + self.loop() + blind("", "cudaFree(buffer);\n") + self.shown("out")


class Atomic(Repeated):
    name = "atomic-in-loop"
    check = "kerf-contended-atomic"
    traits = "object device private"
    probe = "0"
    barrier = ""

    def choose(self):
        super().choose()
        self.element = self.pick("int", "unsigned")
        self.trips = "8"
        self.touches = ["see(p[0]);"]
        self.pointer = "(buffer + i)"

    def finish(self):
        self.first += blind("atomicAdd(&buffer[i], trip + i);", "sum += trip + i;") + "\n"
        body = blind("", "$element sum = 0;\n") + self.loop()
        body += blind("", "atomicAdd(&buffer[i], sum);")
        parameters = [self.dialect.parameter("buffer", "$element"), Parameter("int", "argc")]
        launch = self.dialect.each("kSize", parameters, body)
        return self.filled("buffer") + launch + self.shown("buffer")


class AtomicByBlock(Repeated):
    """Every thread adds to one element, and some leave early."""

    name = "atomic-by-block"
    check = "kerf-contended-atomic"
    fix = "block"
    traits = ""
    elements = "int", "unsigned"

    def finish(self):
        self.element = self.pick(*self.elements)
        index = "const int i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i >= n)\nreturn;\n"
        parameters = [Parameter("int", "n", "kSize + argc"), Parameter("$element *", "buffer")]
        launch = self.dialect.kernel(7, parameters, index + "atomicAdd(buffer, i * i - 50);")
        return self.filled("buffer") + launch + self.shown("buffer")


class AtomicByWarp(AtomicByBlock):
    name = "atomic-by-warp"
    fix = "warp"
    elements = ("unsigned long long",)


FORMS = [Wait, Copy, Allocation, Atomic, AtomicByBlock, AtomicByWarp]
