package network

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

func smallShapes() map[string]Shape {
	attention := Shape{N: 9, M: 11, D: 32, Filters: 2, Width: 3, K: 2, Hidden: 7, Attention: true}
	plain, averaging := attention, attention
	plain.Attention, averaging.Averaging, averaging.Filters = false, true, 5
	return map[string]Shape{"attention": attention, "plain": plain, "averaging": averaging}
}

// smallCase has shared words, an unknown word, offsets, short sentences and an empty profile.
func smallCase(shape Shape) (*Network, Sentence, []Sentence) {
	random := rand.New(rand.NewPCG(3, 0))
	net := randomNetwork(shape, 16, random)
	for i := range net.Words.Data {
		net.Words.Data[i] /= 4
	}
	for i := range net.Weights {
		net.Weights[i] *= 2
	}
	net.use(true)
	ticket := Sentence{IDs: []int32{0, 1, Unknown, 2, 3, 4, 5}, Offsets: make([]float32, 7*shape.D)}
	for i := 2 * shape.D; i < 4*shape.D; i++ {
		ticket.Offsets[i] = random.Float32() - 0.5
	}
	return net, ticket, []Sentence{{IDs: []int32{5, 6, 7, 8, 9, 10, 11, 12, 13, 0, 2}}, {IDs: []int32{14, 1, 6, 15}}, {}}
}

// Every weight matrix belongs to one layer, so checking each matrix checks each layer.
func TestEveryLayersGradientMatchesFiniteDifferences(t *testing.T) {
	for name, shape := range smallShapes() {
		kernel.EachPath(func(path string) {
			t.Run(name+"/"+path, func(t *testing.T) {
				net, ticket, profiles := smallCase(shape)
				pass, gradient, dOdds := net.NewPass(), net.NewGradient(), []float32{1, -0.7, 0.4}
				loss := func() (sum float64) {
					net.use(true)
					for i, odds := range pass.Forward(ticket, profiles, Mode{true, 0.2, rand.New(rand.NewPCG(1, 1))}) {
						sum += float64(odds * dOdds[i])
					}
					return sum
				}
				loss()
				pass.Backward(gradient, dOdds)
				for i, param := range net.layout.Params() {
					checkGradient(t, fmt.Sprint("matrix ", i), param.In(net.Weights).Data, param.In(gradient.weights).Data, loss)
				}
				var words []float32
				for id := range int32(net.Words.Rows) {
					words = append(words, gradient.word(id, shape.D)...)
				}
				checkGradient(t, "words", net.Words.Data, words, loss)
			})
		})
	}
}

func checkGradient(t *testing.T, what string, values, gradient []float32, loss func() float64) {
	t.Helper()
	const step, samples = 2e-3, 60
	here, smooth, steep := loss(), 0, 0
	places := rand.New(rand.NewPCG(2, 0)).Perm(len(values))[:min(samples, len(values))]
	for _, i := range places {
		value := values[i]
		values[i] = value + step
		up := (loss() - here) / step
		values[i] = value - step
		down := (here - loss()) / step
		values[i] = value
		want := (up + down) / 2
		tolerance := 1e-3 + 0.02*math.Abs(want)
		if math.Abs(up-down) > 2*tolerance {
			continue // the step crossed a corner of ReLU or pooling
		}
		smooth++
		if math.Abs(want) > 3*tolerance {
			steep++
		}
		if !(math.Abs(float64(gradient[i])-want) <= tolerance) {
			t.Errorf("%s[%d]: gradient is %g, want %g", what, i, gradient[i], want)
		}
	}
	if 4*smooth < 3*len(places) || steep == 0 {
		t.Errorf("%s: of %d samples %d were smooth and %d steep, too few to prove anything", what, len(places), smooth, steep)
	}
}

func TestAPassForgetsTheOneBefore(t *testing.T) {
	for name, shape := range smallShapes() {
		net, ticket, profiles := smallCase(shape)
		random, used := rand.New(rand.NewPCG(4, 0)), net.NewPass()
		for range 50 {
			short, some := Sentence{IDs: ticket.IDs[:random.IntN(8)]}, profiles[random.IntN(3):]
			got, want := net.NewGradient(), net.NewGradient()
			used.Backward(got, used.Forward(short, some, Mode{Training: true}))
			fresh := net.NewPass()
			fresh.Backward(want, fresh.Forward(short, some, Mode{Training: true}))
			if !slices.Equal(used.odds, fresh.odds) || !slices.Equal(got.weights, want.weights) || !slices.Equal(got.rows, want.rows) {
				t.Fatalf("%s: a used pass differs from a fresh one for %v", name, short)
			}
		}
	}
}

func TestTrainingLearnsTheSameOnAnyNumberOfThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for name, shape := range smallShapes() {
		var first *Network
		for _, threads := range []int{1, 3, 8} {
			runtime.GOMAXPROCS(threads)
			net, ticket, profiles := smallCase(shape)
			optimiser, target := net.NewOptimiser(5), []float32{-1, 1, 0}
			for range 150 {
				optimiser.Step(Rates{Weights: 3e-3, Words: 3e-3, L2: 0.01}, func(shard int, pass *Pass, gradient *Gradient) {
					odds := pass.Forward(Sentence{IDs: ticket.IDs[:3+shard]}, profiles, Mode{Training: true})
					pass.Backward(gradient, []float32{odds[0] - target[0], odds[1] - target[1], odds[2] - target[2]})
				})
			}
			if odds := net.NewScorer(profiles).Score(Sentence{IDs: ticket.IDs}, []int{1, 0}); !(odds[0] > 0.7 && odds[1] < -0.7) {
				t.Errorf("%s: log-odds are %v, want about 1 and -1", name, odds)
			}
			if first == nil {
				first = net
			} else if !slices.Equal(first.Weights, net.Weights) || !slices.Equal(first.Words.Data, net.Words.Data) {
				t.Errorf("%s: %d threads give other weights than one", name, threads)
			}
		}
	}
}
