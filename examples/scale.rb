# Scales a vector from Ruby, with a binding that knows only cuBLAS and loads it by name. Prints [2.0, 4.0, 6.0].
#
#   cublasx run ruby scale.rb
require 'ffi'

module Cuda
  extend FFI::Library
  ffi_lib 'cudart'
  attach_function :cudaMalloc, %i[pointer size_t], :int
end

module Cublas
  extend FFI::Library
  ffi_lib 'cublas'
  attach_function :cublasCreate_v2, [:pointer], :int
  attach_function :cublasSetVector, %i[int int pointer int pointer int], :int
  attach_function :cublasGetVector, %i[int int pointer int pointer int], :int
  attach_function :cublasSscal_v2, %i[pointer int pointer pointer int], :int
end

def check(status)
  abort "a call failed with status #{status}" unless status.zero?
end

def new_pointer
  output = FFI::MemoryPointer.new(:pointer)
  check yield(output)
  output.read_pointer
end

host = FFI::MemoryPointer.new(:float, 3).write_array_of_float([1, 2, 3])
alpha = FFI::MemoryPointer.new(:float).write_array_of_float([2])
handle = new_pointer { |output| Cublas.cublasCreate_v2(output) }
device = new_pointer { |output| Cuda.cudaMalloc(output, host.size) }

check Cublas.cublasSetVector(3, 4, host, 1, device, 1)
check Cublas.cublasSscal_v2(handle, 3, alpha, device, 1)
check Cublas.cublasGetVector(3, 4, device, 1, host, 1)
p host.read_array_of_float(3)
