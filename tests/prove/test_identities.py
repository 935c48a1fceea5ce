"""True equations of every kind that the algebra should prove."""

import pytest

from derivations.prove import Proof, prove
from tests.prove.shorthand import lines, step

SCALARS = """
(a + b)**3 == a**3 + 3*a*b*(a + b) + b**3
1/(a - 1) - 1/(a + 1) == 2/(a**2 - 1)
log(a**2) == 2*log(a)
log(a**2 + 2*a + 1) == 2*log(a + 1)
log(1 - 1/(1 + exp(-a))) == -a - log(1 + exp(-a))
log(1/(sqrt(2*pi)*s) * exp(-(a - b)**2/(2*s**2))) == -log(2*pi)/2 - log(s) - (a - b)**2/(2*s**2) | s > 0
exp(log(a) - log(b)) == a/b
exp(a/(a + b)) * exp(b/(a + b)) == exp(1)
tanh(a) == 2/(1 + exp(-2*a)) - 1
sqrt(a**2) == abs(a)
sqrt(a**2) == -a | a < 0
sqrt(a*b) == sqrt(a)*sqrt(b)
sqrt(a*b)**2 == a*b
abs(a*b) == abs(a)*abs(b)
abs(1 - a) == 1 - a | a < 1
sqrt(number(8)) == 2*sqrt(2)
sqrt(a**2 + 10**20) - 10**10 == a**2/(sqrt(a**2 + 10**20) + 10**10)
sqrt(1/(1/a + 1/b)) == sqrt(a*b)/sqrt(a + b) | a > 0 | b > 0
sqrt(a - a**2) == sqrt(a)*sqrt(1 - a) | a > 0 | a < 1
a**n * a == a**(n + 1)
(a*b)**n == a**n * b**n
(a**n)**2 == a**(2*n)
(-a)**(2*n) == a**(2*n)
(a**b)**c == a**(b*c) | a > 0
a**b * a**c == a**(b + c)
a**b * (1 - a)**(1 - b) == (1 - a)*exp(b*log(a/(1 - a))) | a > 0 | a < 1
log(a**b * (1 - a)**(1 - b)) == b*log(a) + (1 - b)*log(1 - a)
(2*pi*s**2)**(-N/2) == (2*pi)**(-N/2) / s**N | s > 0
(1/sqrt(2*pi*s))**N == (2*pi*s)**(-N/2)
"""

SUMS = """
Sum((r(i) - M)**2, i) == Sum(r(i)**2, i) - N*M**2 | M := Sum(r(j), j)/N
Sum((r(i) - r(j))**2, i, j) == 2*N*Sum((r(i) - M)**2, i) | M := Sum(r(j), j)/N
Sum(r(i), i)**2 == Sum(r(i)**2, i) + Sum(Sum(r(i)*r(j), j, skip=[i]), i)
Sum(r(j), j, skip=[i]) == Sum(r(j), j) - r(i)
Sum(r(i), i)/N == (N - 1)/N * (Sum(r(h), h)/(N - 1)) + r(N)/N | h := index("h", 1, N - 1)
Sum(r(i), i) == r(1) + Sum(r(h), h) | h := index("h", 2, N)
Sum(r(h + 1), h) == Sum(r(i), i) | h := index("h", 0, N - 1)
Sum(r(N + 1 - i), i) == Sum(r(i), i)
Sum(r(h + 1) - r(h), h) == r(N) - r(1) | h := index("h", 1, N - 1)
Sum(log(r(h)/r(h - 1)), h) == log(r(N)) - log(r(1)) | h := index("h", 2, N)
Sum(r(h), h) + Sum(r(t), t) == Sum(r(j), j) | h := index("h", 1, i) | t := index("t", i + 1, N)
Sum(i, i) == N*(N + 1)/2
Sum(i**3, i) == Sum(i, i)**2
Sum(2*i - 1, i) == N**2
Sum(1/i - 1/(i + 1), i) == N/(N + 1)
Sum(a**h, h) == (1 - a**(N + 1))/(1 - a) | h := index("h", 0, N)
Sum(a**(i - 1), i) == (1 - a**N)/(1 - a) | a > 0 | a < 1
(1 - a)*Sum(a**(N - i), i) == 1 - a**N | a > 0 | a < 1
(1 - a)*Sum(a**h, h) == 1 - a**N | h := index("h", 0, N - 1)
Sum(i*a**i, i) == a*(1 - (N + 1)*a**N + N*a**(N + 1))/(1 - a)**2
Sum(2**h, h) == 2**(N + 1) - 1 | h := index("h", 0, N)
Sum(Sum(r(h), h), i) == Sum((N - j + 1)*r(j), j) | h := index("h", 1, i)
Sum(Sum(r(h), h), i) == Sum(j*r(j), j) | h := index("h", i, N)
Sum(w(i)*Sum(r(h), h), i) == Sum(r(j)*Sum(w(t), t), j) | h := index("h", 1, i) | t := index("t", j, N)
Sum(r(i), i)**2 == Sum(r(i)**2, i) + 2*Sum(Sum(r(i)*r(h), h), i) | h := index("h", i + 1, N)
Sum(r(i), i)**2 == Sum(r(i)**2, i) + 2*Sum(Sum(r(t)*r(h), h), t) | t := index("t", 2, N) | h := index("h", 1, t - 1)
Sum(Sum(1, h), i) == N*(N - 1)/2 | h := index("h", 1, i - 1)
Sum(Sum(r(h + 1), h), t) == Sum((N - j + 1)*r(j), j) | t := index("t", 0, N - 1) | h := index("h", 0, t)
Sum(a**(h - i)*r(h), h) == r(i) + a*Sum(a**(t - i - 1)*r(t), t) | h := index("h", i, N) | t := index("t", i + 1, N)
Sum(a**h*r(i + h), h) == Sum(a**(t - i)*r(t), t) | h := index("h", 0, N - i) | t := index("t", i, N)
Sum(G[h, h], h) == G[1, 1] + G[2, 2] | h := index("h", 1, 2)
Sum(h**2, h) == 338350 | h := index("h", 1, 100)
Sum(h, h) == 500000000000500000000000 | h := index("h", 1, 10**12)
Sum(delta(i, j)*r(j), j) == r(i)
Sum(r(i)/(1 + w(i)), i) + Sum(r(i)*w(i)/(1 + w(i)), i) == Sum(r(i), i)
Sum(r(i)/(w(i)*(1 + w(i))), i) == Sum(r(i)/w(i), i) - Sum(r(i)/(1 + w(i)), i)
Sum(r(i)/Sum(r(j), j), i) == 1
Sum(Sum(A[k, l]/Sum(A[k, h], h), l), k) == n | h := index("h", 1, n)
Sum(exp(x[k])/(1 + Sum(exp(x[l]), l)), k) + 1/(1 + Sum(exp(x[l]), l)) == 1
Sum((r(i) + w(i))/Sum(r(j) + w(j), j), i) == 1
log(Prod(r(i), i)) == Sum(log(r(i)), i)
Prod(a*r(i), i) == a**N*Prod(r(i), i)
Prod(r(i), i)*Prod(w(i), i) == Prod(r(i)*w(i), i)
Prod(r(i), i) == r(N)*Prod(r(h), h) | h := index("h", 1, N - 1)
Prod(r(j), j) == r(i)*Prod(r(j), j, skip=[i])
Prod(exp(r(i)), i) == exp(Sum(r(i), i))
Prod(r(h + 1)/r(h), h) == r(N)/r(1) | h := index("h", 1, N - 1)
Prod(a**r(i)*(1 - a)**(1 - r(i)), i) == a**Sum(r(i), i)*(1 - a)**(N - Sum(r(i), i)) | a > 0 | a < 1
Prod(r(j)**delta(i, j), j) == r(i)
Prod(Prod(A[k, l], l), k) == Prod(Prod(A[k, l], k), l)
Prod((i + 1)/i, i) == N + 1
"""

MATRICES = """
tr(U*V*A) == tr(A*U*V)
x.T*A*x == 0 | skew(A)
tr(A*B) == 0 | skew(A) | symmetric(B)
x.T*A*y == y.T*A*x | symmetric(A)
A*B == B*A | diagonal(A) | diagonal(B)
(A*B).I == B.I*A.I
(X.T*X).I*X.T*X == Im
(A.T*A).I*A.T == A.I
(In - M).T*(In - M) == In - M | M := X*(X.T*X).I*X.T
tr(In - X*(X.T*X).I*X.T) == n - m
(A.I + B.I).I == A*(A + B).I*B
(In + U*V).I*U == U*(Im + V*U).I
(X.T*X + a*Im).I*X.T == X.T*(X*X.T + a*In).I | a > 0
(In - a*A).I - (In - b*A).I == (a - b)*(In - a*A).I*A*(In - b*A).I
(A + U*D*V).I == A.I - A.I*U*(D.I + V*A.I*U).I*V*A.I
P*U*(U.T*P*U + R).I == (P.I + U*R.I*U.T).I*U*R.I | definite(P) | definite(R)
(In - K*V)*P*(In - K*V).T + K*R*K.T == (In - K*V)*P | K := P*V.T*(V*P*V.T + R).I | definite(P) | definite(R)
(A + x*y.T).I == A.I - A.I*x*y.T*A.I/(1 + y.T*A.I*x)
(A + (x - y)*(x - y).T).I*(x - y) == A.I*(x - y)/(1 + (x - y).T*A.I*(x - y))
(a*In + b*ones(n)*ones(n).T).I == In/a - b*ones(n)*ones(n).T/(a*(a + n*b))
(X.T*diag(x)*X).I*X.T*diag(x)*X*u == u
X.T*diag(x)*(y - X*(X.T*diag(x)*X + D).I*X.T*diag(x)*y) == D*(X.T*diag(x)*X + D).I*X.T*diag(x)*y
(diag(x) + U*U.T).I == diag(x).I - diag(x).I*U*(Im + U.T*diag(x).I*U).I*U.T*diag(x).I
tr((In + U*V).I) == tr((Im + V*U).I) + n - m
(A*B**24*A.I).I*A*B**25 == A*B
(A*B*A.I)**N == A*B**N*A.I
A**(N + 1) == A*A**N
A**half*A**half == A | definite(A)
A**(-half)*A*A**(-half) == In | definite(A)
(Q*diag(x)*Q.T).I == Sum(col(Q, k)*col(Q, k).T/x[k], k) | orthogonal(Q)
y.T*(Q*diag(x)*Q.T + a*In).I*y == Sum((col(Q, k).T*y)**2/(x[k] + a), k) | orthogonal(Q)
tr(K*(K + a*In).I) == Sum(x[k]/(x[k] + a), k) | K := Q*diag(x)*Q.T | orthogonal(Q)
col(Q, k).T*col(Q, l) == delta(k, l) | orthogonal(Q)
Q*Q.T == In | Q.T*Q == In
B*A == In | A*B == In
(M.T*M + a*Im).I*M.T == R*(D**2 + a*Im).I*D*U.T | M := U*D*R.T | U.T*U == Im | orthogonal(R) | diagonal(D)
(U*U.T + a*In).I == (In - U*U.T/(1 + a))/a | U.T*U == Im
norm(y)**2 == norm(P*y)**2 + norm((In - P)*y)**2 | symmetric(P) | idempotent(P)
norm(U*u) == norm(u) | U.T*U == Im
norm(a*x) == abs(a)*norm(x)
Sum(As(i).I*As(i)*xs(i), i) == Sum(xs(i), i)
Sum(tr((As(i) + B).I*As(i)), i) == N*n - Sum(tr(B*(As(i) + B).I), i)
Sum(w(i)*As(i).I*(As(i).I + B.I).I, i) == Sum(w(i)*(As(i) + B).I*B, i)
Sum(As(i).I, i).I*Sum(As(j).I*x, j) == x
Sum((xs(i) - x).T*Sum((xs(j) - x)*(xs(j) - x).T, j).I*(xs(i) - x), i) == n
2*tr(G**3) == 3*tr(G)*tr(G**2) - tr(G)**3
G**2 - tr(G)*G + det(G)*eye(2) == 0
block([a, b], [c, s]).I == block([s, -b], [-c, a])/(a*s - b*c)
G*block([a], [b]) == block([G[1, 1]*a + G[1, 2]*b], [G[2, 1]*a + G[2, 2]*b])
block([A, U], [V, D]).I == block([A.I + A.I*U*S*V*A.I, -A.I*U*S], [-S*V*A.I, S]) | S := (D - V*A.I*U).I
block([A, U], [V, D]).I == block([S, -S*U*D.I], [-T*V*A.I, T]) | T := (D - V*A.I*U).I | S := (A - U*D.I*V).I
block([A, U], [V, D]).I*block([A], [V]) == block([In], [zeros(m, n)])
block([A, x], [x.T, a]).I[n + 1, n + 1] == 1/(a - x.T*A.I*x)
kron(A, D)*kron(B, R) == kron(A*B, D*R)
kron(A, D).I == kron(A.I, D.I)
kron(kron(A, D), U) == kron(A, kron(D, U))
tr(kron(A, D)) == tr(A)*tr(D)
vec(A*U*D) == kron(D.T, A)*vec(U)
vec(x*u.T) == kron(u, x)
vec(U).T*vec(X) == tr(U.T*X)
x.T*had(U, X)*u == tr(diag(x)*U*diag(u)*X.T)
diag(A*B.T) == had(A, B)*ones(n)
"""

DETERMINANTS = """
det(A*B) == det(A)*det(B.T)
det(-A) == (-1)**n*det(A)
det(2*pi*A)**half == (2*pi)**(n/2)*det(A)**half | definite(A)
det(a*In - P.I*A*P) == det(a*In - A)
det(In + U*V) == det(Im + V*U)
det(In - U*V) == det(Im - V*U)
a**m*det(a*In - U*V) == a**n*det(a*Im - V*U) | a != 0
log(det(s**2*In + X*X.T)) == 2*(n - m)*log(s) + log(det(s**2*Im + X.T*X)) | s > 0
det(A + x*y.T) == det(A)*(1 + y.T*A.I*x)
det(A + U*D*V) == det(D.I + V*A.I*U)*det(D)*det(A)
det(A.I + B.I) == det(A + B)/(det(A)*det(B))
det(A)*det(D - V*A.I*U) == det(D)*det(A - U*D.I*V)
det(block([A, U], [V, D])) == det(D)*det(A - U*D.I*V)
det(block([A, U], [zeros(m, n), D])) == det(A)*det(D)
det(kron(A, D)) == det(A)**m*det(D)**n
det(Q)**2 == 1 | orthogonal(Q)
abs(det(Q)) == 1 | Q.T*Q == In
det(Q*diag(x)*Q.T + a*In) == Prod(x[k] + a, k) | orthogonal(Q)
log(det(a*A.I)) == n*log(a) - log(det(A)) | definite(A) | a > 0
det(A**half) == sqrt(det(A)) | definite(A)
det(A**N) == det(A)**N
det(a*In + b*ones(n)*ones(n).T) == a**(n - 1)*(a + n*b) | a > 0
det(A) == det(B)**2 | A == B*B.T
det(A)**2 == det(B)**2 | A*A.T == B*B.T
"""

DERIVATIVES = """
d(x.T*A*x, x) == (A + A.T)*x
d(d(norm(X*u - y)**2, u), u) == 2*X.T*X
d(norm(x - y), x) == (x - y)/norm(x - y)
d(tr(A*B*C), B) == A.T*C.T
d(x.T*A*y, A) == x*y.T | symmetric(A)
d(log(abs(det(A))), A) == A.I.T
d(det(A), A) == det(A)*A.I.T
d(log(det(X*X.T + P)), X) == 2*(X*X.T + P).I*X | definite(P)
d(x.T*A.I*y, A) == -A.I.T*x*y.T*A.I.T
d((A + a*B).I, a) == -(A + a*B).I*B*(A + a*B).I
d(log(det(A + x*x.T)), x) == 2*(A + x*x.T).I*x | definite(A)
d(A.I, A[k, l]) == -col(A.I, k)*col(A.I.T, l).T
d(exp(x[k])/Z, x[l]) == exp(x[k])/Z*(delta(k, l) - exp(x[l])/Z) | Z := Sum(exp(x[index("h", 1, n)]), index("h", 1, n))
d(Sum(log(det(As(j))), j), As(i)) == As(i).I | every(j, definite(As(j)))
d(Sum(xs(j).T*As(j).I*xs(j), j), As(i)) == -As(i).I*xs(i)*xs(i).T*As(i).I | every(j, definite(As(j)))
d(Sum(r(j)**2, j), r(i)) == 2*r(i)
d(Prod(r(j), j), r(i)) == Prod(r(j), j, skip=[i])
d(d(-Sum(r(i)*log(S) + (1 - r(i))*log(1 - S), i), x), x) == Sum(S*(1-S)*xs(i)*xs(i).T, i) | S := 1/(1+exp(-x.T*xs(i)))
d(Sum(log(1 + exp(-r(i)*x.T*xs(i))), i), x) == -Sum(r(i)*xs(i)*(1 - 1/(1 + exp(-r(i)*x.T*xs(i)))), i)
d(a**b, a) == b*a**(b - 1)
d(a**n, a) == n*a**(n - 1)
d(a**a, a) == a**a*(1 + log(a))
d(abs(a), a) == a/abs(a)
d(c*sqrt(a/b), a) == c/(2*b*sqrt(a/b)) | a > 0 | b > 0
d(f(a)*g(a), a) == d(f(a), a)*g(a) + f(a)*d(g(a), a)
d(f(g(a)), a) == at(b, d(f(b), b), g(a))*d(g(a), a)
d(F(U*u), u) == U.T*at(x, d(F(x), x), U*u)
d(F(x + a*y), a) == y.T*at(z, d(F(z), z), x + a*y)
d(d(F(x), x), x) == d(d(F(x), x), x).T
d(d(log(Z), x), x) == Sum(E/Z*M*M.T, e) | E := exp(x.T*phi(e)) | Z := Sum(E, e) | M := phi(e) - Sum(E/Z*phi(e), e)
Sum(q(e, a)*d(log(q(e, a)), a), e) == 0 | mass(q)
d(det(G), G[1, 2]) == -G[2, 1]
d(log(det(block([A, U], [U.T, D]))), D) == (D - U.T*A.I*U).I | definite(A) | symmetric(D)
"""

HYPOTHESES = """
Sum(w(i)*(r(i) - M)**2, i) == Sum(w(i)*r(i)**2, i) - M**2 | M := Sum(w(j)*r(j), j) | Sum(w(i), i) == 1
Sum(p(e)*p(o)*phi(e), e, o) == Sum(p(e)*phi(e), e) | mass(p)
(A + B)*(A - B) == A**2 - B**2 | A*B == B*A
A.I*B == B*A.I | A*B == B*A
A**3*x == a**3*x | A*x == a*x
A.I*x == x/a | A*x == a*x
x.T*A*x == a | A*x == a*x | x.T*x == 1
x.T*A*x == a | A*x == a*x | norm(x) == 1
x.T*y == 0 | A*x == a*x | A*y == b*y | symmetric(A) | a != b
xs(i).T*A*xs(j) == r(j)*delta(i, j) | every(i, A*xs(i) == r(i)*xs(i)) | every(i, every(j, xs(i).T*xs(j) == delta(i, j)))
a == Sum(r(i), i)/N | Sum(r(i) - a, i)/s**2 == 0
s**2 == Sum((r(i) - a)**2, i)/N | -N/s + Sum((r(i) - a)**2, i)/s**3 == 0
s == sqrt(Sum((r(i) - a)**2, i)/N) | N*s**2 == Sum((r(i) - a)**2, i) | s > 0
a == b/(b + c) | b/a - c/(1 - a) == 0
a == exp(-1 - b) | log(a) + 1 + b == 0
a == log(b/(1 - b)) | b == 1/(1 + exp(-a))
u == (X.T*X).I*X.T*y | X.T*(y - X*u) == 0
u == (X.T*X + a*Im).I*X.T*y | d(norm(y - X*u)**2 + a*u.T*u, u) == 0
x == Sum(w(i)*xs(i), i)/Sum(w(i), i) | Sum(w(i)*A.I*(xs(i) - x), i) == 0
A == Sum(xs(i)*xs(i).T, i)/N | N*A.I == A.I*Sum(xs(i)*xs(i).T, i)*A.I
U == X*D.I | U*D == X
A == B | C*A == C*B | invertible(C)
(a + b)**2 == 1 + 2*a*b | a**2 + b**2 == 1
a**4 - b**4 == a**2 - b**2 | a**2 + b**2 == 1
log(a*b + c) == log(1 + c) | a*b == 1
r(i + 2) == a**2*r(i) | every(index("h", 1, N - 1), r(index("h", 1, N - 1) + 1) == a*r(index("h", 1, N - 1)))
Sum(r(i), i) == N*a | every(i, r(i) == a)
Sum(As(i)*As(i).T, i) == N*In | every(i, orthogonal(As(i)))
Sum(As(i)*B, i) == B*Sum(As(i), i) | every(i, As(i)*B == B*As(i))
ones(n).T*A*x == 1 | A.T*ones(n) == ones(n) | Sum(x[k], k) == 1
x.T*A.I*x == Sum((col(Q, k).T*x)**2/y[k], k) | A.I == Sum(col(Q, k)*col(Q, k).T/y[k], k)
log(Sum(exp(r(i)), i)) == log(a) | a == Sum(exp(r(i)), i)
exp(x.T*A*x + b) == exp(c) | x.T*A*x + b == c
f(a + b) == f(c) | c - a == b
f(2*a) == 4*a**2 | every(b, f(b) == b**2)
tr(In) == tr(Im) | n == m
(A + B).T*x == (A + B)*x | symmetric(A + B)
P == (A - U*D.I*V).I | block([A, U], [V, D]).I == block([P, X], [real("W", m, n), R])
"""

IDENTITIES = lines(SCALARS + SUMS + MATRICES + DETERMINANTS + DERIVATIVES + HYPOTHESES)


@pytest.mark.parametrize("text", IDENTITIES)
def test_is_proved(text):
    answer = prove(step(text))
    assert isinstance(answer, Proof), answer
