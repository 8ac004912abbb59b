;; Protocols, records, multimethods, macros, eval, laziness, transactions and proxies.
(require '[clojure.string :as string] '[clojure.pprint :refer [pprint]])

(defprotocol Shape (area [shape]))
(defrecord Box [width height] Shape (area [_] (* width height)))
(extend-type Long Shape (area [side] (* side side)))
(println (map area [(->Box 2/3 9) 12]))

(defmulti describe class)
(defmethod describe String [text] (string/upper-case text))
(defmethod describe :default [value] (pr-str value))
(println (map describe ["text" 1.5M #{:key}]))

(defmacro unless [test & body] `(when-not ~test ~@body))
(println (reduce + (for [n (range 40)] (eval `(unless false (* ~n ~n))))))

(def fibonacci (lazy-cat [0N 1N] (map + fibonacci (rest fibonacci))))
(println (nth fibonacci 300))
(pprint (into (sorted-map) (frequencies (eduction (filter odd?) (map #(mod (* % %) 23)) (range 20000)))))

(let [from (ref 400) to (ref 0)]
  (run! deref (doall (repeatedly 4 #(future (dotimes [_ 100] (dosync (alter from dec) (alter to inc)))))))
  (println @from @to))

(println (vec (proxy [java.util.AbstractList] [] (size [] 3) (get [index] (* 10 index)))))
(println (try (/ 1 0) (catch ArithmeticException error (ex-message error))))
(shutdown-agents)
