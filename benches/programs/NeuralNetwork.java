/** Trains a small network: float arithmetic over rows of weights. */
public class NeuralNetwork {
    static final class Layer {
        final float[][] weights;
        final float[] outputs, errors;

        Layer(int inputs, int size, java.util.Random random) {
            weights = new float[size][inputs];
            outputs = new float[size];
            errors = new float[size];
            for (float[] row : weights) {
                for (int i = 0; i < inputs; i++) row[i] = (random.nextFloat() - 0.5f) * 0.2f;
            }
        }

        float[] forward(float[] inputs) {
            for (int unit = 0; unit < outputs.length; unit++) {
                float sum = 0;
                for (int i = 0; i < inputs.length; i++) sum += weights[unit][i] * inputs[i];
                outputs[unit] = sum > 0 ? sum : 0.01f * sum;
            }
            return outputs;
        }

        void backward(float[] inputs, float[] inputErrors) {
            java.util.Arrays.fill(inputErrors, 0);
            for (int unit = 0; unit < outputs.length; unit++) {
                float error = errors[unit] * (outputs[unit] > 0 ? 1 : 0.01f);
                float[] row = weights[unit];
                for (int i = 0; i < row.length; i++) inputErrors[i] += error * row[i];
                for (int i = 0; i < row.length; i++) row[i] -= 0.01f * error * inputs[i];
            }
        }
    }

    static long train(int samples) {
        java.util.Random random = new java.util.Random(5);
        Layer hidden = new Layer(128, 96, random), last = new Layer(96, 10, random);
        float[] inputs = new float[128], unused = new float[128];
        double loss = 0;
        for (int sample = 0; sample < samples; sample++) {
            for (int i = 0; i < inputs.length; i++) inputs[i] = (i * (sample % 10 + 1) & 15) / 16f;
            float[] outputs = last.forward(hidden.forward(inputs));
            for (int i = 0; i < outputs.length; i++) {
                last.errors[i] = outputs[i] - (i == sample % 10 ? 1 : 0);
                loss += last.errors[i] * last.errors[i];
            }
            last.backward(hidden.outputs, hidden.errors);
            hidden.backward(inputs, unused);
        }
        return Double.doubleToLongBits(loss);
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 4646135357538269984L, () -> train(1200));
    }
}
