//go:build !amd64 || purego

package sparse

func fastestKernels() kernels { return portableKernels() }
