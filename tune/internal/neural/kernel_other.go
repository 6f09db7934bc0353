//go:build !amd64 && !arm64

package neural

func usableKernels() []kernelSet { return []kernelSet{plainKernels} }
