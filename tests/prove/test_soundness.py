"""False equations that a tempting rule would prove."""

import pytest

from derivations.prove import NoProof, prove
from tests.prove.shorthand import lines, step

PITFALLS = {
    "a pivot may be zero": """
        A == 0 | (N - 1)*A == 0
        A*A == 0 | a*A == 0
        In == 0 | a*In == 0
        b == 0 | a*b == 0
        x == y | a*x == a*y
        A == B | C*A == C*B
        a == Sum(w(i)*r(i), i)/Sum(w(i), i) + (a - 1)*delta(N, 1) | Sum(w(i)*(r(i) - a), i) == 0
        x.T*y == 0 | A*x == a*x | A*y == b*y | symmetric(A)
        A*B == 0 | (a - b)*A*B == 0 | a >= b
    """,
    "a base or a factor may be negative": """
        sqrt((a**N)**2) == a**N
        sqrt(a**2) == a
        (a**2)**b == a**(2*b)
        (a**b)**half == a**(b/2)
        (a**2)**(N/2) == a**N
        abs(a**N) == a**N
        abs(Prod(r(i), i)) == Prod(r(i), i)
        exp(log(a**2)/2) == a
        sqrt(a*b)*sqrt(a*c) == a*sqrt(b*c)
        sqrt(a**2*b)**2*abs(b) == a**2*b*abs(b) + abs(b) - b
        norm(a*x) == a*norm(x)
        det(Q) == 1 | orthogonal(Q)
        det(-A) == det(A)
        sqrt(det(A)**2) == det(A) | symmetric(A)
        abs(det(A - B)) == det(A - B) | definite(A) | definite(B)
        abs(A[k, l]) == A[k, l] | definite(A)
        a == b | a**2 == b**2
        abs(a) == a | a*b > 0
        (A*A)**half == A | symmetric(A)
    """,
    "derivatives come before symmetry and hypotheses": """
        d(x.T*A*y, A) == d(y.T*A*x, A) | symmetric(A)
        d(tr(A*B), A) == had(B, In) | diagonal(A)
        d(Sum(w(j), j), w(i)) == 0 | Sum(w(j), j) == 1
        d(x.T*x, x) == 0 | x.T*x == 1
        d(tr(Q.T*Q), Q) == 0 | orthogonal(Q)
        d(a**2, a) == 0 | a == 3
        d(f(a), a) == 0 | f(a) == 0
        d(f(a), a) == 2*a | f(a) == a**2
        d(Sum(r(i)**2, i), r(i)) == 2*Sum(r(i), i)
        d(f(2*a), a) == at(b, d(f(b), b), 2*a)
        d(log(det(A)), A) == A.I
    """,
    "a matrix may be rectangular or singular": """
        U*U.T == In | U.T*U == Im
        V*U == Im | U*V == In
        X*(X.T*X).I*X.T == In
        det(U*V) == det(V*U)
        det(a*In + U*V) == det(a*Im + V*U)
        tr((In + U*V).I) == tr((Im + V*U).I)
        det(block([A, B], [C, P])) == det(A*P - B*C)
        det(kron(A, D)) == det(A)**n*det(D)**m
        P == In | idempotent(P)
        (A + B).I == A.I + B.I
        tr(A*B*C) == tr(B*A*C)
        2*tr(A**3) == 3*tr(A)*tr(A**2) - tr(A)**3
        (A*B)**N == A**N*B**N
        (A*B*A)**half == A*B**half*A | definite(A) | definite(B)
    """,
    "what makes one place defined says nothing of another": """
        abs(r(N)) + 0*Sum(log(r(h)), h) == r(N) | h := index("h", 1, N - 1)
        abs(r(i)) + 0*Sum(log(r(j)), j, skip=[i]) == r(i)
        abs(a) + 0*Sum(log(a), h) == a | h := index("h", 1, N - 1)
        abs(r(N)) + 0*Sum(Sum(log(r(h)), h), i) == r(N) | h := index("h", 1, i - 1)
        abs(r(j)) + 0*log(r(i)) == r(j)
        Sum(abs(r(i)), i) == Sum(r(i), i) | r(i) > 0
        Sum(r(i), i) == 0 | r(i) == 0
        r(N) == 0 | every(index("h", 1, N - 1), r(index("h", 1, N - 1)) == 0)
        a == 0 | every(index("h", 1, N - 1), a == 0)
        abs(a) == a | every(index("h", 1, N - 1), a > 0)
        abs(a) == a | every(index("h", 1, N - 1), a*r(index("h", 1, N - 1))**2 > 0)
        As(j) == As(j).T | symmetric(As(i))
        det(As(j))**2 == 1 | orthogonal(As(i))
        f(b) == b**2 | f(a) == a**2
    """,
    "indices are not captured, and ranges may be empty": """
        Sum(r(i), i)**2 == Sum(r(i)**2, i)
        Sum(r(i), i)*r(i) == Sum(r(i)**2, i)
        Sum(1/(N - 1), h) == 1 | h := index("h", 1, N - 1)
        Sum(1/(N - 1), j, skip=[i]) == 1
        Sum(1, h) == N - 2 | h := index("h", 3, N)
        Sum(1, h) == N - n | h := index("h", n + 1, N)
        Sum((r(i) - r(j))/(r(i) - r(j)), j, skip=[i]) == N
        Sum(1/(r(i) - r(j)), j, skip=[i]) == 0
        Sum(r(j), j, skip=[n]) == Sum(r(j), j) - 1
        Sum(delta(i, n), i) == 1
        Sum(delta(i, j + 1), i, j) == N
        Sum(x[i], i) == Sum(x[k], k)
        Sum(Sum(r(h), h), i) == Sum((N - j)*r(j), j) | h := index("h", 1, i)
        Sum(Sum(r(i)*w(h), h), i) == Sum(r(i), i)*Sum(w(i), i)/2 | h := index("h", 1, i)
        Prod(0*a, h) == 0 | h := index("h", 1, N - 1)
        Prod(i - 1, i) == Prod(i, i)/N
        (N - 1)**(N - 1)*(N - 1)**(N - 1) == (N - 1)**(2*N - 2) + delta(N, 1)
        Sum(p(e)*p(e), e) == 1 | mass(p)
        Sum(q(e, p(e)), e) == 1 | mass(q)
        Sum(As(i), i).I == Sum(As(i).I, i)
        Sum(As(i).I*As(j), i, j) == N*N*In
    """,
}


@pytest.mark.parametrize("text", [line for group in PITFALLS.values() for line in lines(group)])
def test_is_not_proved(text):
    assert isinstance(prove(step(text)), NoProof)


@pytest.mark.parametrize("text", ["(a - a)/(a - a) == 1", "log(-s) == log(s) | s > 0", "(A - A).I*(A - A) == In"])
def test_a_side_that_is_never_defined_is_not_proved(text):
    assert isinstance(prove(step(text)), NoProof)


def test_facts_from_denominators_do_not_outlive_their_step():
    assert not isinstance(prove(step("abs(a) + 0*log(a) == a")), NoProof)
    assert isinstance(prove(step("abs(a) == a")), NoProof)
