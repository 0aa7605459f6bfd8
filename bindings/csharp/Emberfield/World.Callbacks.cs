// Calls back into C#: the two hooks and the job system. An exception cannot pass through native frames, so
// the first one waits until the call is done.
#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;
using static Emberfield.Interop;
using static Emberfield.Native;

namespace Emberfield
{
    /// <summary>Returns false to keep a body out of a state for as long as the cause lasts.</summary>
    public delegate bool EnterHook(ulong body, string? name, ushort material, States state);

    /// <summary>Returns the degrees that lightning adds, or null to cancel it.</summary>
    public delegate double? StrikeHook(in Strike strike);

    /// <summary>A share of a world's work. It may run on any thread, at any time, or never.</summary>
    public sealed unsafe class Job
    {
        IntPtr job;

        internal Job(JobHandle* job) => this.job = (IntPtr)job;

        ~Job() => ember_job_discard(Take());

        /// <summary>Runs it, the first time. It never blocks.</summary>
        public void Run() => ember_job_run(Take());

        JobHandle* Take() => (JobHandle*)Interlocked.Exchange(ref job, IntPtr.Zero);
    }

    public sealed unsafe partial class World
    {
        static readonly ember_on_enter_hook_delegate enterThunk = AskEnter;
        static readonly ember_on_strike_hook_delegate strikeThunk = AskStrike;
        static readonly ember_set_job_system_spawn_delegate spawnThunk = QueueJob;

        readonly void* user;
        EnterHook? onEnter;
        StrikeHook? onStrike;
        Action<Job>? queue;
        ExceptionDispatchInfo? thrown;

        /// <summary>Sets the hook for bodies that are about to take a state, or with null removes it.</summary>
        public void OnEnter(EnterHook? hook)
        {
            using var world = handle.Borrow();
            Check(ember_on_enter(world, hook == null ? null : enterThunk, user));
            onEnter = hook;
        }

        /// <summary>Sets the hook for lightning that is about to strike, or with null removes it.</summary>
        public void OnStrike(StrikeHook? hook)
        {
            using var world = handle.Borrow();
            Check(ember_on_strike(world, hook == null ? null : strikeThunk, user));
            onStrike = hook;
        }

        /// <summary>Takes its threads from the host, which gets at most so many jobs at a time.</summary>
        public void SetJobSystem(Action<Job> queue, uint helpers)
        {
            using var world = handle.Borrow();
            Check(ember_set_job_system(world, queue == null ? null : spawnThunk, user, helpers));
            this.queue = queue;
        }

        /// <summary>Checks a call that can reach a callback.</summary>
        void CheckChange(Status status)
        {
            if (status != Status.Busy)
                Interlocked.Exchange(ref thrown, null)?.Throw();
            Check(status);
        }

        static World? Of(void* user) => (World?)GCHandle.FromIntPtr((IntPtr)user).Target;

        static void Keep(void* user, Exception exception)
        {
            if (Of(user) is World world)
                world.thrown ??= ExceptionDispatchInfo.Capture(exception);
        }

#if ENABLE_IL2CPP
        [AOT.MonoPInvokeCallback(typeof(ember_on_enter_hook_delegate))]
#endif
        static bool AskEnter(void* user, Enter* enter)
        {
            try
            {
                EnterHook? hook = Of(user)?.onEnter;
                return hook == null || hook(enter->body, Text(enter->name), enter->material, (States)enter->state);
            }
            catch (Exception exception) { Keep(user, exception); }
            return true;
        }

#if ENABLE_IL2CPP
        [AOT.MonoPInvokeCallback(typeof(ember_on_strike_hook_delegate))]
#endif
        static bool AskStrike(void* user, Strike* strike)
        {
            try
            {
                double? heat = Of(user)?.onStrike is StrikeHook hook ? hook(*strike) : strike->heat;
                strike->heat = heat ?? 0;
                return heat.HasValue;
            }
            catch (Exception exception) { Keep(user, exception); }
            return true;
        }

#if ENABLE_IL2CPP
        [AOT.MonoPInvokeCallback(typeof(ember_set_job_system_spawn_delegate))]
#endif
        static void QueueJob(void* user, JobHandle* job)
        {
            try
            {
                var owned = new Job(job);
                Of(user)?.queue?.Invoke(owned);
            }
            catch (Exception exception) { Keep(user, exception); }
        }
    }
}
