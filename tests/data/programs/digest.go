// Usage: digest PROFILE ROUNDS. Records a CPU profile of sorting, and of hashing ROUNDS times.
package main

import (
	"crypto/sha256"
	"math/rand"
	"os"
	"runtime/pprof"
	"sort"
	"strconv"
)

//go:noinline
func order() {
	sort.Ints(rand.Perm(1_000_000))
}

//go:noinline
func digest(rounds int) {
	block := make([]byte, 1<<20)
	for ; rounds > 0; rounds-- {
		sum := sha256.Sum256(block)
		copy(block, sum[:])
	}
}

func main() {
	file, err := os.Create(os.Args[1])
	if err != nil {
		panic(err)
	}
	rounds, _ := strconv.Atoi(os.Args[2])
	if err := pprof.StartCPUProfile(file); err != nil {
		panic(err)
	}
	defer pprof.StopCPUProfile()
	order()
	digest(rounds)
}
