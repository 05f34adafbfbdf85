// Two threads that spin in lambdas, a local class and a functor, and then sleep.
#include <pthread.h>
#include <unistd.h>

#include <thread>

volatile double sink;

#define SPIN(rounds)                                                                               \
    for (int i = 0; i < (rounds); i++)                                                             \
    sink = sink * 0.5 + i

template <class T> struct Box {
    void operator()(T rounds) const {
        SPIN(rounds);
    }
};

void total(int rounds) {
    struct Tally {
        static void add(int count) {
            SPIN(count);
        }
    };
    auto weigh = [](int count) { SPIN(count); };
    weigh(rounds);
    Tally::add(rounds);
    Box<int>()(rounds);
}

int main() {
    std::thread worker([] {
        pthread_setname_np(pthread_self(), "pool 1 U");
        total(8000000);
    });
    total(8000000);
    worker.join();
    usleep(1000);
}
